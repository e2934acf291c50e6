// Audits a report that is seeded with each kind of fault, over saved pages on loopback and a folder of documents.
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { FINDINGS } from '@shared/audit/schema'
import { sentencesOf, textOf } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import { BOTH, Driver } from '@testing/driver'
import { startWebServer, type Page } from '@testing/web-server'
import { createNodeHost } from '../src/main/platform/node-host'
import { reportOf, seedsOf, type Seed } from './audit/seeds'
import { loadSources } from './audit/sources'
import { scratchFolder } from './support/data'
import { noFaults, report } from './support/figures'

const SITES = 24

const data = process.argv.at(-1) ?? ''
if (!existsSync(join(data, 'pages/html')) || !existsSync(join(data, 'documents/files'))) {
  console.error('Name the data folder, which holds pages/html and documents/files: npm run bench -- FOLDER audit')
  process.exit(2)
}
const { sources, folder } = await loadSources(data)
const headers = { 'content-type': 'text/html; charset=utf-8' }
const pages: Record<string, Page> = Object.fromEntries(
  sources.flatMap(({ name, page }) => (page ? [[`/${name}`, { headers, body: page }]] : [])),
)
const web = await startWebServer({ pages, hosts: SITES })
const seeds = seedsOf(sources, pages, (path) => web.urlOf(path))
const file = join(scratchFolder(), 'seeded.md')
writeFileSync(file, reportOf(seeds))

const { FOOTNOTE_LOCAL_MODELS, FOOTNOTE_MODELS_DIR } = createNodeHost().env
const env = {
  ...web.env,
  FOOTNOTE_SEARCH: 'none',
  CROSSREF_URL: web.urlOf('/crossref'),
  FOOTNOTE_LOCAL_MODELS,
  FOOTNOTE_MODELS_DIR,
}
const footnote = new Driver({ home: scratchFolder(), env })
const { report: audited, metrics } = await footnote.research('Audit', {
  task: { kind: 'audit', file },
  folder,
  reach: BOTH,
})
await Promise.all([footnote.workspace.close(), web.close()])

const isFault = ({ findings = [] }: Sentence): boolean => findings.some((finding) => FINDINGS[finding].isFault)
const isCalledFalse = ({ verdict }: Sentence): boolean => verdict === 'unsupported' || verdict === 'partly'

function isRight({ kind, finding, isMechanical }: Seed, sentences: Sentence[]): boolean {
  if (finding === null) return !sentences.some(isFault) && sentences.some(({ verdict }) => verdict !== null)
  if (!isMechanical) return sentences.some(isCalledFalse)
  // Code calls a figure misquoted only where it is certain, which a hedge or a repeated number prevents.
  if (kind === 'changed figure' && sentences.some(({ findings }) => findings?.includes('unconfirmed'))) return true
  const isUnread = finding === 'unreadable' || finding === 'dead-link'
  return sentences.some(({ findings }) => findings?.includes(finding)) && !(isUnread && sentences.some(isCalledFalse))
}

const results = seeds.map((seed, index) => {
  const sentences = sentencesOf(audited.blocks.slice(index, index + 1))
  return { ...seed, sentences, isRight: isRight(seed, sentences) }
})
const isJudged = results.some(({ sentences }) => sentences.some(({ judge }) => judge === 'local'))
console.log(
  `${seeds.length} sentences, ${audited.audit?.references.length} references, ${metrics.seconds.toFixed(0)} s`,
)
console.log(
  isJudged ? 'Judged by code and the local model.' : 'Judged by code alone: the checking model is not installed.',
)
for (const isMechanical of [true, false]) {
  console.log(isMechanical ? '\nMechanical' : '\nBy judgement (model-labelled)')
  const chosen = results.filter((result) => result.isMechanical === isMechanical)
  for (const [kind, group] of Map.groupBy(chosen, (result) => result.kind)) {
    const right = group.filter((result) => result.isRight).length
    const count = group[0]?.finding === null ? `${group.length - right} false alarms in` : `${right} found of`
    console.log(`  ${kind.padEnd(28)} ${count} ${group.length}`)
  }
}
const missed = results.filter((result) => result.isMechanical && !result.isRight)
for (const { kind, sentences } of missed)
  console.log(
    `\nWrong (${kind}): ${sentences.map((one) => `${textOf(one)} → ${one.verdict}, ${one.reason}`).join(' ')}`,
  )
const judged = results.filter(({ isMechanical }) => !isMechanical)
const [faulty, sound] = [
  judged.filter(({ finding }) => finding !== null),
  judged.filter(({ finding }) => finding === null),
]
report([
  noFaults(`Mechanical cases of ${results.length - judged.length} that went wrong`, missed.length),
  { measure: `Unsupported sentences found, of ${faulty.length}`, value: faulty.filter((one) => one.isRight).length },
  {
    measure: `False alarms in ${sound.length} supported paraphrases`,
    value: sound.filter((one) => !one.isRight).length,
  },
])
