import { describeMetrics, describeSilence } from '@shared/contract/model-words'
import { countOf, shorten } from '@shared/format/words'
import { sentencesOf, textOf } from '@shared/report/reading'
import type { Agent, Step } from '@shared/runs/events'
import { KINDS } from '@shared/runs/tasks'
import { isResearcher, metricsAt, type RunView, type StepEntry } from '@shared/runs/view'
import { oneLine, screenOf, wrap, type Screen, type Style } from './text'

interface LiveSteps {
  update(view: RunView): void
  close(): void
}

/** The standard terminal colours that are nearest to the window's. */
const AGENTS: Record<Agent, { name: string; colour: Style }> = {
  orchestrator: { name: 'Orchestrator', colour: 'cyan' },
  web: { name: 'Web', colour: 'green' },
  analyst: { name: 'Analyst', colour: 'yellow' },
  writer: { name: 'Writer', colour: 'magenta' },
  checker: { name: 'Checker', colour: 'blue' },
  critic: { name: 'Critic', colour: 'magentaBright' },
  editor: { name: 'Editor', colour: 'magentaBright' },
  seo: { name: 'SEO', colour: 'cyan' },
}
const NAME_WIDTH = Math.max(...Object.values(AGENTS).map(({ name }) => name.length))
const MARKS: Record<Step['state'], { mark: string; colour: Style }> = {
  running: { mark: '… ', colour: 'dim' },
  done: { mark: '✓ ', colour: 'green' },
  failed: { mark: '✗ ', colour: 'red' },
}
const MAX_DETAIL_LENGTH = 200

/** Shows, on standard error, the steps that change after `known` and, `withText`, a draft's words as they arrive. */
export function showSteps(known: RunView, withText: boolean): LiveSteps {
  const screen = screenOf(process.stderr)
  const statusLine = createStatusLine()
  const shown = new Map(stepsOf(known).map(({ step }) => [step.id, step.state]))

  const printStep = (step: Step, lane: number | undefined): void => {
    const { mark, colour } = MARKS[step.state]
    const lead = `${screen.paint(colour, mark)}${agentOf(step, lane, screen)}${step.parent === null ? '' : '  '}`
    const detail = step.detail ? screen.paint('dim', ` · ${shorten(oneLine(step.detail), MAX_DETAIL_LENGTH)}`) : ''
    const text = `${oneLine(step.label)}${detail}`
    statusLine.clear()
    process.stderr.write(`${canRedraw() ? wrap(text, screen.width, lead) : `${lead}${text}`}\n`)
  }

  /** Whole sentences only, since the last may still change. */
  let sentencesShown = 0
  const printDraft = ({ draft }: RunView): void => {
    const sentences = sentencesOf(draft?.blocks ?? []).slice(0, -1)
    for (const sentence of sentences.slice(sentencesShown)) {
      statusLine.clear()
      process.stderr.write(`${screen.paint('dim', wrap(oneLine(textOf(sentence)), screen.width, '  '))}\n`)
    }
    sentencesShown = sentences.length
  }

  /** Where the line cannot be redrawn, a silence gets a line when it begins, and then one each half minute. */
  let silencePeriod: number | null = null
  const printSilence = ({ silence }: RunView): void => {
    const period = silence && Math.floor(silence.seconds / 30)
    if (silence && period !== silencePeriod) process.stderr.write(`… ${oneLine(describeSilence(silence))}\n`)
    silencePeriod = period
  }

  return {
    update(view) {
      if (withText) printDraft(view)
      const entries = stepsOf(view)
      // The steps of an answer come one after another, so they have no lanes.
      const lanes = laneNumbersOf(KINDS[view.task.kind].isTurn ? [] : entries)
      for (const { step } of entries) {
        if (shown.get(step.id) !== step.state && isWorthALine(step)) printStep(step, lanes.get(step.id))
        shown.set(step.id, step.state)
      }
      if (!canRedraw()) printSilence(view)
      if (view.silence) return statusLine.set(oneLine(describeSilence(view.silence)))
      const active = entries.findLast(({ step }) => step.state === 'running')
      const activity = active
        ? describeActivity(active, lanes.get(active.step.id), view, screen)
        : screen.paint('dim', 'Working')
      // The usage comes first, since it is the end of the line that is cut.
      statusLine.set(() => `${screen.paint('dim', describeUsage(view))}${activity}`)
    },
    close: () => statusLine.clear(),
  }
}

function describeUsage(view: RunView): string {
  return view.usage.length === 0 ? '' : `${describeMetrics(metricsAt(view, Date.now()))}  `
}

function stepsOf(view: RunView): StepEntry[] {
  return view.timeline.filter((entry) => entry.type === 'step')
}

/** A researcher's start is always printed, since it says what the lane's number stands for. */
function isWorthALine(step: Step): boolean {
  return step.state !== 'running' || isResearcher(step) || (step.parent === null && !canRedraw())
}

/** By step id. Researchers are numbered from 1, and every step under one has its number. */
function laneNumbersOf(entries: StepEntry[]): Map<string | null, number> {
  const numbers = new Map<string | null, number>()
  let researchers = 0
  for (const { step } of entries) {
    const number = isResearcher(step) ? ++researchers : numbers.get(step.parent)
    if (number !== undefined) numbers.set(step.id, number)
  }
  return numbers
}

function agentOf({ agent }: Step, lane: number | undefined, screen: Screen): string {
  const { name, colour } = AGENTS[agent]
  return `${screen.paint(colour, `${name} ${lane ?? ''}`.padEnd(NAME_WIDTH + 1))} `
}

function describeActivity(entry: StepEntry, lane: number | undefined, { draft }: RunView, screen: Screen): string {
  const { step, progress } = entry
  const written = draft ? ` · ${countOf(sentencesOf(draft.blocks).length, 'sentence')}` : ''
  const extent = progress ? ` · ${progress.done} of ${progress.total}` : written
  return `${agentOf(step, lane, screen)}${oneLine(step.label)}${screen.paint('dim', extent)}`
}

interface StatusLine {
  /** Takes printable text, which may be styled. */
  set(text: string | (() => string)): void
  /** Removes the line until it is set again. */
  clear(): void
}

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const FRAME_MS = 80
const ERASE_LINE = '\r\u001B[2K'

function canRedraw(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb'
}

/** One line with a spinner on standard error, drawn over itself. Shows nothing where that cannot be done. */
export function createStatusLine(): StatusLine {
  let current: Parameters<StatusLine['set']>[0] = ''
  let frame = 0
  let timer: NodeJS.Timeout | null = null
  const draw = (): void => {
    const text = typeof current === 'string' ? current : current()
    const [line] = wrap(text, (process.stderr.columns || 80) - 1, `${FRAMES[frame++ % FRAMES.length]} `).split('\n')
    process.stderr.write(`${ERASE_LINE}${line}`)
  }
  return {
    set(text) {
      current = text
      if (timer !== null || !canRedraw()) return
      timer = setInterval(draw, FRAME_MS)
      draw()
    },
    clear() {
      if (timer === null) return
      clearInterval(timer)
      timer = null
      process.stderr.write(ERASE_LINE)
    },
  }
}
