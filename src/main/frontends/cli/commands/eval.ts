import { join, resolve } from 'node:path'
import { createNodeHost } from '../../../platform/node-host'
import { inWorkspaceApart } from '../../../workspace/open'
import { recordConditions } from '../eval/conditions'
import { Evaluation } from '../eval/evaluation'
import { readSuite, sourcesOf, writeCorpus } from '../eval/suite'
import { meansOf, renderSummary, writeResults } from '../eval/summary'
import { stoppable } from '../follow-run'
import { findProject } from '../lookup'
import { EXIT, ignoreClosedPipe, print, printJson, tell, type ExitStatus } from '../output'
import type { RunOptions } from '../start-run'
import { printable } from '../terminal/text'
import { withWorkspace } from '../with-workspace'

interface Options extends RunOptions {
  limit?: number
  delay: number
  out?: string
}

export async function run(path: string | undefined, { limit, delay, project, ...typed }: Options): Promise<ExitStatus> {
  const host = createNodeHost()
  const out = typed.out ?? resolve('footnote-eval')
  const suite = await readSuite(path, host.resources)
  const borrowed = project === undefined ? undefined : await borrow(project)
  const options = { ...typed, ...sourcesOf(suite, { ...typed, borrowed }, out), borrowed, yes: true }

  return inWorkspaceApart(host, join(out, 'store'), async (workspace) => {
    const terms = await recordConditions(workspace, host, { out, suite, options })
    if (suite.corpus) await writeCorpus(suite.corpus, out)
    const evaluation = await Evaluation.open(workspace, suite.tasks, terms.cap, options)
    const tasks = suite.tasks.slice(0, limit)
    const save = (): Promise<void> => writeResults(out, suite, terms, evaluation.outcomes)

    const halt = await stoppable((signal) => evaluation.work(tasks, { delay, signal, onOutcome: save }))
    await save()
    const { outcomes } = evaluation
    const rows = outcomes.map(({ row }) => row)
    const printing = options.json
      ? printJson({ out, stopped: halt?.reason ?? null, means: meansOf(rows), tasks: rows })
      : print(printable(renderSummary(suite, terms, rows).trimEnd()))
    await printing.catch(ignoreClosedPipe)
    tell(`\n${halt ? `${halt.reason}\n` : ''}The results are in ${out}.`)
    return halt?.isFailure ? EXIT.failed : EXIT.done
  })
}

/** An evaluation has a library of its own, which lacks the pages that the project has saved. */
async function borrow(name: string): Promise<RunOptions['borrowed']> {
  const { sources, instructions } = await withWorkspace((workspace) => findProject(workspace, name))
  const onDisk = sources.filter(({ kind }) => kind !== 'page')
  if (onDisk.length < sources.length) tell('The project’s saved web pages are left out of an evaluation.')
  return { sources: onDisk, instructions }
}
