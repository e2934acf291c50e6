import { keyOf, locationOf } from '@shared/contract/document-sources'
import type { Handlers } from '@shared/contract/ipc'
import { UserError } from '@shared/errors'
import { countOf, shorten } from '@shared/format/words'
import { lowerOf } from '@shared/runs/cap'
import { reachesOut, type Depth, type Reach } from '@shared/runs/depth'
import { openPromptOf, type RunView } from '@shared/runs/view'
import { SECRET } from '../../documents/bytes/identify'
import { FORGOTTEN, NOT_YET_INDEXED } from '../../library/files/file-problems'
import { describeUnusable, sourcesIn, unusableAmong, type Selection } from '../../library/selection'
import type { Toolbox } from '../../mcp/toolbox'
import type { Models } from '../../models/chat'
import { lookUp } from '../../models/prices'
import { isHosted, type ModelAccess } from '../../platform/providers'
import { timeLimit, untilAborted } from '../../platform/time'
import { notesOnSearch } from '../../steps/given-sources'
import { findFolder, saveFolder } from '../../store/library/folders'
import { projectOf } from '../../store/projects'
import { findRun, type Run } from '../../store/runs/runs'
import type { Source } from '../../store/runs/sources'
import { findThread } from '../../store/runs/threads'
import { digestOf } from '../../text/json'
import { Budget } from '../budget'
import { holdsForgotten } from '../find'
import { runHandlers, type RunParts } from '../handlers/run'
import { refuseUnpricedCap } from '../ledger'
import type { ServiceFinder, Services } from '../services'
import { localDateOf } from '../start'
import { unstoredRun, type UnstoredRun } from './unstored-run'

/** Search works by keyword meanwhile, so embeddings get only part of the wait. */
const WAIT_MS = { indexing: 20_000, embedding: 5_000 }
const MOST_RUNS_AT_ONCE = 3
const DOCUMENTS: Reach = { documents: true, web: false, scholarly: false }
const NO_TOOLS: Toolbox = {
  list: () => Promise.resolve({ tools: [], problems: [] }),
  call: () => Promise.resolve({ state: 'failed', reason: 'Another program cannot use your MCP servers.' }),
}

export interface Restriction {
  selection: Selection
  web: boolean
  /** For everything that the session does. At zero it has only free models, and at Infinity no cap. */
  maxCostUsd: number
  /** In place of the usual wait for indexing. */
  waitMs?: number
}

interface Parts extends RunParts {
  services: ServiceFinder
  /** Aborts when the workspace closes. */
  signal: AbortSignal
}

export interface Reading extends UnstoredRun {
  /** What an answer may lack, such as files that are not indexed yet. */
  notes: string[]
}

/** All that another program gets of the workspace: some sources, a budget, and the runs that it started on them. */
export class RestrictedSession {
  readonly budget: Budget
  /** The same for every session that is given these sources. */
  private readonly key: string
  private readonly runs: Handlers<'run' | 'resume'>
  private readonly following = new Set<string>()
  private starting = 0

  private constructor(
    private readonly parts: Parts,
    readonly restriction: Restriction,
  ) {
    const { selection, maxCostUsd } = restriction
    const own = sourcesIn({ ...selection, project: undefined })
    this.budget = new Budget({ costUsd: maxCostUsd === Infinity ? null : maxCostUsd, tokens: null })
    this.key = digestOf([selection.project?.projectId, own.map(keyOf).toSorted()])
    const services = { forRun: (reach: Reach, quotesOnly: boolean) => this.services(reach, quotesOnly) }
    this.runs = runHandlers({ ...parts, services, restriction: this.key })
  }

  /** Starts indexing. It lifts no exclusion, since it is a program that names the sources at each start. */
  static async open(parts: Parts, restriction: Restriction): Promise<RestrictedSession> {
    const { db, library, signal } = parts
    for (const source of sourcesIn({ ...restriction.selection, project: undefined })) {
      const problem = await library.sources.problemWith(source)
      if (problem !== null) throw new UserError(`${locationOf(source)} cannot be used. ${problem}`)
      if (source.kind === 'folder') saveFolder(db, source, true)
    }
    const session = new RestrictedSession(parts, restriction)
    // Whatever fails here fails again in a call, which reports it.
    library.search.prepare(signal).catch(() => undefined)
    library.sources.read(restriction.selection, { signal, embeddingWaitMs: 0, onProgress() {} }).catch(() => undefined)
    return session
  }

  /** Over no documents, for describing the tools. */
  blank(): Promise<UnstoredRun> {
    return this.unstored([], false, this.parts.signal)
  }

  /** Scans the sources afresh, and waits a while for what has changed to be indexed. Only a check has a chat model. */
  async read(purpose: 'read' | 'search' | 'check', cancelling?: AbortSignal): Promise<Reading> {
    const { library, signal: closing } = this.parts
    const signal = cancelling ? AbortSignal.any([closing, cancelling]) : closing
    const selection = this.selection()
    const deadline = timeLimit(this.restriction.waitMs ?? WAIT_MS.indexing)
    const wait = {
      signal: AbortSignal.any([signal, deadline]),
      embeddingWaitMs: purpose === 'read' ? 0 : WAIT_MS.embedding,
    }
    const current = await untilAborted(
      library.sources.read(selection, { ...wait, onProgress() {} }),
      wait.signal,
    ).catch((error: unknown) => {
      if (signal.aborted || !deadline.aborted) throw error
    })
    const isExcluded = library.exclusions.byCopy()
    const sources = (current ?? (await library.sources.indexed(selection))).filter(
      (source) => source.reason !== FORGOTTEN && source.reason !== SECRET && !isExcluded(source),
    )
    const unstored = await this.unstored(sources, purpose === 'check', signal)
    const waiting = sources.filter(({ reason }) => reason === NOT_YET_INDEXED).map(({ name }) => name)
    const which = `${countOf(waiting.length, 'file')} (${shorten(waiting.join(', '), 400)})`
    const notes = [
      waiting.length > 0
        ? `Not yet indexed, and so left out: ${which}. Repeat the call later.`
        : current === undefined &&
          'Indexing is not finished, so new or changed files may be missing. Repeat the call later.',
      ...unusableAmong(sources, selection).map(describeUnusable),
      ...(purpose === 'read' ? [] : notesOnSearch(sources, unstored.run)),
    ]
    return { ...unstored, notes: notes.filter((note) => note !== false) }
  }

  /** The name of the chat model that would be used now, if any, and why it is not the user's first choice. */
  async model(): Promise<{ name: string | null; notes: string[] }> {
    const refused = new Set<string>()
    const models = await this.models(refused)
    const why = `${[...refused].join(', ')} may cost money, and the server was started without --max-cost. If it is free, enter its price as 0 in Footnote’s Settings.`
    return { name: models?.writer.prices[0]?.model ?? null, notes: refused.size > 0 ? [`Not used: ${why}`] : [] }
  }

  /** Returns the id of the run, which goes on in the background. */
  async start(question: string, depth: Depth, web: boolean): Promise<string> {
    const selection = this.selection()
    const { folder = null, sources, project } = selection
    const { cap, spentUsd } = this.budget
    // The budget holds the cap. The run's own makes it plan for no more than is left, and must be above zero.
    const left = cap.costUsd ? { costUsd: Math.max(cap.costUsd - spentUsd, 1e-6) } : {}
    return this.launch(async () => {
      const { runId } = await this.runs.run({
        threadId: null,
        question,
        folder,
        sources,
        projectId: project?.projectId,
        files: [],
        skipClarifying: true,
        depth,
        reach: { documents: sourcesIn(selection).length > 0, web, scholarly: false, links: web },
        cap: lowerOf(this.parts.preferences.current().cap, left),
      })
      return runId
    })
  }

  async resume(runId: string): Promise<void> {
    const { status } = this.ownRun(runId)
    if (status === 'cancelled') throw new UserError('The user stopped this research. Only they can resume it.')
    if (status === 'running' || this.following.has(runId)) return
    await this.launch(() => this.proceed(runId).then(() => runId))
  }

  /** Cheap enough to poll. */
  isAtWork(runId: string): boolean {
    if (this.following.has(runId)) return true
    this.parts.runner.recoverOrphans()
    const run = findRun(this.parts.db, runId)
    return run?.input.restriction === this.key && run.status === 'running'
  }

  viewOf(runId: string): RunView & { threadId: string } {
    const { status, threadId } = this.ownRun(runId)
    return { ...this.parts.log.viewOf(runId), status, threadId }
  }

  /** Whether the user has forgotten or removed any of these since they were read. */
  isAnyExcluded(copies: Pick<Source, 'source' | 'snapshotId'>[]): boolean {
    return copies.some(this.parts.library.exclusions.byCopy())
  }

  /** With the project as it is now. A folder that has left the library must not be read back into it. */
  private selection(): Selection {
    const [{ db }, { selection }] = [this.parts, this.restriction]
    const removed = sourcesIn({ ...selection, project: undefined }).find(
      (source) => source.kind === 'folder' && !findFolder(db, source.path),
    )
    if (removed) throw new UserError(`${locationOf(removed)} cannot be used. The user has removed it from the library.`)
    return { ...selection, project: selection.project && projectOf(db, selection.project.projectId) }
  }

  /** Refuses any run that a session with these sources did not start. */
  private ownRun(runId: string): Run {
    const { db, runner } = this.parts
    runner.recoverOrphans()
    const run = findRun(db, runId)
    const [selection, thread] = [this.selection(), run && findThread(db, run.threadId)]
    const allowed = new Set(sourcesIn(selection).map(keyOf))
    const isOwn =
      run?.input.restriction === this.key &&
      thread?.projectId === (selection.project?.projectId ?? null) &&
      sourcesIn(run.input).every((source) => allowed.has(keyOf(source)))
    if (!isOwn) throw new UserError('Nothing with that id was started here. Use an id that this server gave.')
    if (holdsForgotten(this.parts, runId))
      throw new UserError('This research rests on a file that the user has since forgotten or removed. Start it anew.')
    return this.following.has(runId) ? { ...run, status: 'running' } : run
  }

  private async launch(begin: () => Promise<string>): Promise<string> {
    if (this.following.size + this.starting >= MOST_RUNS_AT_ONCE)
      throw new UserError(`${MOST_RUNS_AT_ONCE} runs are under way already. Wait for one of them with get_result.`)
    this.starting += 1
    const runId = await begin().finally(() => (this.starting -= 1))
    this.following.add(runId)
    // A run that cannot go on stays waiting, and resuming it gives the reason.
    void this.approveBrief(runId)
      .catch(() => undefined)
      .finally(() => this.following.delete(runId))
    return runId
  }

  private async approveBrief(runId: string): Promise<void> {
    const { runner, log, signal } = this.parts
    await runner.ended(runId)
    if (signal.aborted || openPromptOf(log.viewOf(runId))?.kind !== 'brief') return
    await this.proceed(runId)
    await runner.ended(runId)
  }

  /** Only the user can let their documents inform web searches. */
  private async proceed(runId: string): Promise<void> {
    const prompt = openPromptOf(this.parts.log.viewOf(runId))
    const answer =
      prompt?.kind === 'brief'
        ? { promptId: prompt.id, reply: { kind: 'approve', brief: prompt.brief, shareDocuments: false } as const }
        : null
    await this.runs.resume({ runId, answer, quotesOnly: false })
  }

  private async unstored(sources: Source[], hasModel: boolean, signal: AbortSignal): Promise<UnstoredRun> {
    const { db, library, host } = this.parts
    const services = await this.services(DOCUMENTS, !hasModel)
    return unstoredRun({ ...services, db, library, signal, date: localDateOf(host.now()) }, this.selection(), sources)
  }

  private async services(reach: Reach, quotesOnly: boolean): Promise<Required<Services>> {
    if (reachesOut(reach) && !this.restriction.web)
      throw new UserError('This needs the web, and the server was started without --web.')
    const others = await this.parts.services.forRun(reach, true)
    const models = quotesOnly ? null : await this.models()
    refuseUnpricedCap(this.budget.cap, models)
    this.parts.signal.throwIfAborted()
    return { ...others, models, toolbox: NO_TOOLS, budget: this.budget }
  }

  /** A server on this machine may be a gateway to a paid model, so only a known price of zero counts as free. */
  private models(refused?: Set<string>): Promise<Models | null> {
    const settings = this.parts.preferences.current()
    return this.parts.services.models((access: ModelAccess) => {
      const { price } = lookUp(access, settings)
      const isAllowed =
        this.restriction.maxCostUsd > 0 || (!isHosted(access) && price?.input === 0 && price.output === 0)
      if (!isAllowed) refused?.add(access.model)
      return isAllowed
    })
  }
}
