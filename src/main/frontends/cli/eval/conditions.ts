import { hash } from 'node:crypto'
import { glob, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { locationOf } from '@shared/contract/document-sources'
import { describeCap, referenceOf } from '@shared/contract/model-words'
import { codeOf, UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { capSchema, changeCap } from '@shared/runs/cap'
import { digestOfFile, writeUserFile } from '../../../platform/files'
import type { Host } from '../../../platform/host'
import type { Workspace } from '../../../workspace/types'
import { activeReaderOf } from '../checkup'
import { capOf } from '../follow-run'
import { UsageError } from '../output'
import { namesDocuments, type RunOptions } from '../start-run'
import type { Suite } from './suite'

const conditionsSchema = z.object({
  /** Whatever shapes a result, by name and in words. */
  conditions: z.record(z.string(), z.string()),
  /** The cap on the whole suite. It is the only condition that may change between invocations. */
  cap: capSchema,
})
export type SuiteConditions = z.infer<typeof conditionsSchema>

interface Request {
  out: string
  suite: Suite
  options: RunOptions
}

/** Records what the results are made under, and refuses to add to results that were made under anything else. */
export async function recordConditions(
  workspace: Workspace,
  host: Host,
  { out, suite, options }: Request,
): Promise<SuiteConditions> {
  const file = join(out, 'store', 'terms.json')
  const hasBegun = (await workspace.call('listThreads', undefined)).length > 0
  const earlier = hasBegun ? await readTerms(file) : null
  const conditions: SuiteConditions['conditions'] = {
    Suite: suite.name,
    ...(await conditionsOf(workspace, host, options)),
  }
  // A corpus's folder is named by its contents.
  const paths = [(!suite.corpus && options.folder) || [], options.file ?? [], borrowedPaths(options)].flat()
  if (paths.length > 0) conditions['Their contents'] = await describeContents(paths)
  const changes = Object.entries(conditions).flatMap(([name, is]) => {
    const was = earlier?.conditions[name] ?? is
    return was === is ? [] : `\n  ${name}: was ${was}, is now ${is}`
  })
  if (changes.length > 0) {
    throw new UsageError(
      `The results in ${out} were made under other conditions.${changes.join('')}\nRestore those, or start afresh with another --out.`,
    )
  }
  const terms = { conditions, cap: changeCap(earlier?.cap ?? { costUsd: null, tokens: null }, capOf(options)) }
  await writeUserFile(file, JSON.stringify(terms, null, 2))
  return terms
}

/** "12 files (3fa9c2d1)", which changes when any is edited, added, renamed or removed. Hidden files do not count. */
async function describeContents(paths: string[]): Promise<string> {
  const files: string[] = []
  for (const path of paths) {
    const isFolder = (await stat(path).catch(() => null))?.isDirectory()
    for await (const name of isFolder ? glob('**', { cwd: path }) : ['']) {
      const file = join(path, name)
      // One that cannot be read is the run's to report.
      if ((await stat(file).catch(() => null))?.isFile())
        files.push(`${name} ${await digestOfFile(file).catch(() => '')}`)
    }
  }
  const digest = hash('sha256', files.toSorted().join('\n'))
  return `${countOf(files.length, 'file')} (${digest.slice(0, 8)})`
}

async function readTerms(file: string): Promise<SuiteConditions> {
  try {
    return conditionsSchema.parse(JSON.parse(await readFile(file, 'utf8')))
  } catch (error) {
    const state = codeOf(error) === 'ENOENT' ? 'is missing' : 'could not be read'
    throw new UserError(`${file} ${state}, so these results cannot be added to. Start afresh with another --out.`)
  }
}

async function conditionsOf(
  workspace: Workspace,
  { env }: Host,
  options: RunOptions,
): Promise<SuiteConditions['conditions']> {
  const view = await workspace.call('getSettings', undefined)
  const { settings, activeModels, problem } = view
  if (problem !== null) throw new UserError(problem)
  const search = await workspace.call('getSearchModels', undefined)
  const searchModels = search.consent === 'off' ? [] : search.models
  // Those that the user has agreed to are on their way, if they are not here yet.
  const inUse = searchModels.filter(({ state }) => state === 'ready' || search.consent === 'on')
  const { rounds, researchers, modelCalls, inputTokens, revisions } = settings.limits[options.depth]
  const reader = activeReaderOf(view)
  const hasWeb = options.web ?? !namesDocuments(options)
  const onOrOff = (isOn: boolean | undefined): string => (isOn ? 'on' : 'off')
  return {
    Model: activeModels.map(referenceOf).join(', ') || 'none (Quotes only)',
    ...(activeModels.length > 0 && {
      'Reader model': reader ? referenceOf(reader) : 'the same',
      'Context limit': `${settings.contextTokens} tokens`,
      'Each run': describeCap(settings.cap),
      'Accepted score': String(settings.acceptScore),
    }),
    'Search models': inUse.map(({ name }) => name).join(', ') || 'none',
    Depth: options.depth,
    Limits: `rounds ${rounds}, researchers ${researchers}, calls ${modelCalls}, tokens ${inputTokens}, revisions ${revisions}`,
    Documents: [options.folder ?? [], options.file ?? [], borrowedPaths(options)].flat().join(', ') || 'none',
    Zotero: options.zotero ? [options.zotero, ...(options.collection ?? [])].join(', ') : 'none',
    Instructions: options.borrowed?.instructions || 'none',
    Web: hasWeb ? (env.FOOTNOTE_SEARCH ?? 'on') : 'off',
    Sites: (options.site || []).join(', ') || 'any',
    'Scholarly indexes': onOrOff(options.scholarly),
    'Sharing documents': onOrOff(options.shareDocuments),
  }
}

function borrowedPaths({ borrowed }: RunOptions): string[] {
  return borrowed?.sources.map(locationOf) ?? []
}
