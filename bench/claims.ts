// The claim check with no chat model, through `footnote check`, against claims that people labelled.
import { join } from 'node:path'
import { z } from 'zod'
import { modelsFolderOf } from '../src/main/models/download'
import { createNodeHost } from '../src/main/platform/node-host'
import { coverageBy } from '../src/main/text/terms'
import { checkedPairSchema } from '../src/shared/contract/ipc'
import { footnote } from './support/cli'
import { readLines, scratchFolder } from './support/data'
import { report } from './support/figures'

const TARGETS = { findver: 0.7, wice: 0.75, scifact: 0.75 }
const MOST_ACCUSED = 0.04
const ROOT = join(import.meta.dirname, '..')
const row = z.object({ claim: z.string(), evidence: z.string(), label: z.string() })

interface Outcome {
  isSupported: boolean
  passes: boolean
}

function scoreOf(outcomes: Outcome[]): { balanced: number; passed: number; doubted: number } {
  const share = (among: Outcome[]): number => among.filter(({ passes }) => passes).length / among.length
  const passed = share(outcomes.filter(({ isSupported }) => !isSupported))
  const doubted = 1 - share(outcomes.filter(({ isSupported }) => isSupported))
  return { balanced: 1 - (passed + doubted) / 2, passed, doubted }
}

/** With the threshold that suits these very rows best. */
function wordOverlap(rows: z.infer<typeof row>[]): number {
  const scored = rows.map(({ claim, evidence, label }) => ({ label, share: coverageBy([evidence], claim) }))
  const at = (least: number): Outcome[] =>
    scored.map(({ label, share }) => ({ isSupported: label === 'supported', passes: share >= least }))
  return Math.max(...scored.map(({ share }) => scoreOf(at(share)).balanced))
}

const results = Object.entries(TARGETS).map(([set, target]) => {
  const path = join(z.string().parse(process.argv.at(-1)), 'claims', `${set}.jsonl`)
  const rows = readLines(path, row)
  const started = performance.now()
  const { stdout, stderr } = footnote(ROOT, scratchFolder(), ['check', '--pairs', path], {
    FOOTNOTE_MODEL: 'none',
    FOOTNOTE_LOCAL_MODELS: 'download',
    FOOTNOTE_MODELS_DIR: modelsFolderOf(createNodeHost()),
  })
  const seconds = (performance.now() - started) / 1000
  const checked = stdout.split('\n').flatMap((line) => (line ? checkedPairSchema.parse(JSON.parse(line)) : []))
  if (checked.length !== rows.length || !checked.some(({ judge }) => judge === 'local'))
    throw new Error(`The checking model did not judge the claims. ${stderr}`)

  const outcomes = checked.map(({ verdict }, index) => ({
    isSupported: rows[index]?.label === 'supported',
    passes: verdict === 'supported' || verdict === 'quoted',
  }))
  const { balanced, passed, doubted } = scoreOf(outcomes)
  const truths = checked.filter((_, index) => rows[index]?.label === 'supported')
  const accused = truths.filter(
    ({ verdict, judge }) => judge === 'code' && (verdict === 'unsupported' || verdict === 'partly'),
  )
  const figures = {
    'balanced accuracy': balanced,
    // The rule's constants were fitted on the even rows.
    'odd rows': scoreOf(outcomes.filter((_, index) => index % 2 === 1)).balanced,
    'word overlap': wordOverlap(rows),
    'unsupported passed': passed,
    'supported doubted': doubted,
    'accused by code': accused.length / truths.length,
    's a claim': seconds / rows.length,
  }
  report([
    {
      measure: `${set}: balanced accuracy`,
      value: balanced,
      baseline: { name: 'word overlap', value: figures['word overlap'] },
      target: { of: 'value', least: target },
    },
    {
      measure: `${set}: true claims that code accuses`,
      value: figures['accused by code'],
      target: { of: 'value', most: MOST_ACCUSED },
    },
  ])
  return {
    set,
    ...Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(3))])),
  }
})
console.table(results)
