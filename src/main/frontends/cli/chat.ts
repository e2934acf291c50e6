import { EXITS } from '@shared/ask/kind'
import { describeMetrics } from '@shared/contract/model-words'
import type { Thread } from '@shared/contract/threads'
import { UserError } from '@shared/errors'
import { countOf, shorten } from '@shared/format/words'
import { describeVerdict, isDoubt, sentencesOf, textOf } from '@shared/report/reading'
import { questionSchema } from '@shared/runs/prompts'
import type { RunTask } from '@shared/runs/tasks'
import { EMPTY_RUN, isFinished, type RunView } from '@shared/runs/view'
import type { Workspace } from '../../workspace/types'
import { followRun } from './follow-run'
import { parseArgument } from './inputs'
import { findThread } from './lookup'
import { print, printJson, tell } from './output'
import { printResult } from './print-result'
import { requestOf, type RunOptions } from './start-run'
import { canAskUser } from './terminal/ask-user'
import { oneLine } from './terminal/text'

interface Command {
  argument?: string
  does: string
  run(argument: string): unknown
}

/** One `footnote chat` session. Its only state beyond its options is the thread. */
export class Chat {
  /** Some question got no answer. */
  hasFailed = false
  private threadId: string | undefined
  private isStreaming = true
  /** The threads that have been given the `--file`s, and keep them. */
  private readonly supplied = new Set<string | undefined>()

  private readonly commands: Record<string, Command> = {
    help: { does: 'lists these commands', run: () => this.say(this.help()) },
    new: { does: 'starts a new thread', run: () => this.leave() },
    thread: {
      argument: '[ID]',
      does: 'names this thread, or opens another',
      run: (id) => (id === '' ? this.say(this.threadId ?? 'There is no thread yet.') : this.open(id)),
    },
    state: {
      does: 'shows the last turn: nodes, tool calls, errors and memory',
      run: async () => this.say(describeState(await this.views())),
    },
    history: {
      does: 'shows the questions and answers so far',
      run: async () => this.say(describeHistory(await this.views())),
    },
    stream: { argument: 'on|off', does: 'shows or hides the work as it happens', run: (choice) => this.stream(choice) },
    research: {
      argument: '[QUESTION]',
      does: 'researches that, or the last question, in full',
      run: (question) => this.research(question),
    },
    exit: { does: 'leaves; the thread is kept', run: () => undefined },
  }

  constructor(
    private readonly workspace: Workspace,
    private readonly options: RunOptions,
  ) {}

  /** Handles one line. A mistyped command or a failed turn does not end the chat. */
  async handleLine(line: string): Promise<'exit' | undefined> {
    const [, name, argument = ''] = /^\/(\w+)(?:\s+(.*))?$/s.exec(line) ?? []
    try {
      if (name === undefined) {
        const shareDocuments = this.options.shareDocuments ?? false
        await this.turn(line, { kind: 'ask', isAttended: canAskUser(), shareDocuments })
      } else if (Object.hasOwn(this.commands, name)) await this.commands[name]?.run(argument)
      else tell(`There is no command /${name}. Type /help to see them.`)
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      this.hasFailed ||= name === undefined || name === 'research'
      tell(error.message)
    }
    return name === 'exit' ? 'exit' : undefined
  }

  async open(prefix: string): Promise<void> {
    const { threadId, title } = await findThread(this.workspace, prefix)
    this.threadId = threadId
    tell(`In thread ${threadId}: ${title}`)
  }

  private leave(): void {
    this.threadId = undefined
    tell('Your next question starts a new thread.')
  }

  private stream(choice: string): void {
    if (choice !== 'on' && choice !== 'off') throw new UserError('Type /stream on or /stream off.')
    this.isStreaming = choice === 'on'
    tell(`Streaming is ${choice}.`)
  }

  private async research(typed: string): Promise<void> {
    const thread = await this.thread()
    const question = typed || (thread && this.workspace.viewOf(thread.runIds.at(-1) ?? '').question)
    if (!question) throw new UserError('There is no question yet. Type one after /research.')
    await this.turn(question, { kind: 'research', builds: thread?.reportRunId ? 'further' : undefined })
  }

  private async turn(typed: string, task: RunTask): Promise<void> {
    const { workspace, threadId } = this
    // With nobody at a terminal, a brief could not be approved.
    const options = { ...this.options, thread: threadId, yes: this.options.yes ?? !canAskUser() }
    const request = await requestOf(workspace, parseArgument(questionSchema, typed), task, {
      ...options,
      file: this.supplied.has(threadId) ? [] : options.file,
    })
    // The folder was named once, at the start. It may have been removed from the library since.
    const ids = await workspace.call('run', { ...request, ...(this.supplied.size > 0 && { isFolderNamed: false }) })
    this.threadId = ids.threadId
    this.supplied.add(ids.threadId)

    const view = await followRun(workspace, ids.runId, EMPTY_RUN, {
      ...options,
      showing: this.isStreaming ? 'all' : 'nothing',
    })
    const isLeftOpen = view.status === 'waiting' || workspace.viewOf(ids.runId).status === 'running'
    if (isLeftOpen) await workspace.call('cancel', ids)
    this.hasFailed ||= !isFinished(view.status)
    await printResult(workspace, ids, isLeftOpen ? workspace.viewOf(ids.runId) : view, options)
  }

  private async thread(): Promise<Thread | null> {
    return this.threadId === undefined ? null : this.workspace.call('getThread', { threadId: this.threadId })
  }

  private async views(): Promise<RunView[]> {
    return (await this.thread())?.runIds.map((runId) => this.workspace.viewOf(runId)) ?? []
  }

  private help(): string {
    const lines = Object.entries(this.commands).map(
      ([name, { argument = '', does }]) => `${`/${name} ${argument}`.padEnd(22)}${does}`,
    )
    return [...lines, 'Anything else is a question. Ctrl-C stops a turn.'].join('\n')
  }

  private say(text: string): Promise<void> {
    return this.options.json ? printJson({ message: text }) : print(text)
  }
}

const NOTHING_YET = 'Nothing has been asked yet.'
const LONGEST_ANSWER = 400

function describeState(views: RunView[]): string {
  const last = views.at(-1)
  if (!last) return NOTHING_YET
  const { turn } = last
  const rows = [
    ['Turns', `${views.length}; the last is ${last.status}`],
    ['Used', describeMetrics(last.metrics)],
    ...(turn
      ? [
          ['Nodes', turn.nodes.join(' → ')],
          ...turn.toolCalls.map(({ tool, input, ok }) => ['Tool call', `${tool} ${input}${ok ? '' : ' (failed)'}`]),
          ...turn.errors.map(({ tool, kind, message }) => ['Error', `${tool}, ${kind}: ${message}`]),
          ['Retries', `${turn.retries}`],
          ['Exit', EXITS[turn.exit]],
          [
            'Memory',
            turn.memory.turns === 0
              ? 'every turn, in full'
              : `${countOf(turn.memory.turns, 'turn')} summarised: ${turn.memory.summary}`,
          ],
        ]
      : []),
  ]
  return rows.map(([name = '', value = '']) => `${name.padEnd(11)}${oneLine(value)}`).join('\n')
}

function describeHistory(views: RunView[]): string {
  const turns = views.map(({ question, report, status }, index) => {
    const sentences = sentencesOf(report?.blocks ?? []).map(
      (sentence) => `${textOf(sentence)}${isDoubt(sentence) ? ` [${describeVerdict(sentence)}]` : ''}`,
    )
    return `${index + 1}. ${oneLine(question)}\n   ${shorten(oneLine(sentences.join(' ')), LONGEST_ANSWER) || `(${status})`}`
  })
  return turns.join('\n') || NOTHING_YET
}
