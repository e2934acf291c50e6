import type { Agent, Step } from '@shared/events'
import { sentencesOf } from '@shared/report-reading'
import type { RunView, StepEntry } from '@shared/run-view'
import { countOf } from '@shared/words'
import { canRedraw, createStatusLine } from './status-line'
import { oneLine, type Screen, screenOf, type Style, wrap } from './text'

export interface LiveSteps {
  update(view: RunView): void
  close(): void
}

/** The nearest that every terminal has to the window's cyan, amber and violet. */
const AGENTS: Record<Agent, { name: string; colour: Style }> = {
  orchestrator: { name: 'Orchestrator', colour: 'cyan' },
  analyst: { name: 'Analyst', colour: 'yellow' },
  writer: { name: 'Writer', colour: 'magenta' },
}
const NAME_WIDTH = Math.max(...Object.values(AGENTS).map(({ name }) => name.length))
const MARKS: Record<Step['state'], { mark: string; colour: Style }> = {
  running: { mark: '… ', colour: 'dim' },
  done: { mark: '✓ ', colour: 'green' },
  failed: { mark: '✗ ', colour: 'red' },
}

/** Shows, on standard error, the steps that change after `known`. */
export function showSteps(known: RunView): LiveSteps {
  const screen = screenOf(process.stderr)
  const statusLine = createStatusLine()
  const shown = new Map(stepsOf(known).map(({ step }) => [step.id, step.state]))

  const printStep = (step: Step): void => {
    const { mark, colour } = MARKS[step.state]
    const lead = `${screen.paint(colour, mark)}${agentOf(step, screen)}`
    const text = `${oneLine(step.label)}${step.detail ? screen.paint('dim', ` · ${oneLine(step.detail)}`) : ''}`
    statusLine.clear()
    process.stderr.write(`${canRedraw() ? wrap(text, screen.width, lead) : `${lead}${text}`}\n`)
  }

  return {
    update(view) {
      const entries = stepsOf(view)
      for (const { step } of entries) {
        const isOnStatusLine = step.state === 'running' && canRedraw()
        if (shown.get(step.id) !== step.state && !isOnStatusLine) printStep(step)
        shown.set(step.id, step.state)
      }
      const active = entries.findLast(({ step }) => step.state === 'running')
      statusLine.set(active ? describeActivity(active, view, screen) : screen.paint('dim', 'Working'))
    },
    close: () => statusLine.clear(),
  }
}

function stepsOf(view: RunView): StepEntry[] {
  return view.timeline.filter((entry) => entry.type === 'step')
}

function agentOf({ agent }: Step, screen: Screen): string {
  return `${screen.paint(AGENTS[agent].colour, AGENTS[agent].name.padEnd(NAME_WIDTH))}  `
}

function describeActivity({ step, progress }: StepEntry, { draft }: RunView, screen: Screen): string {
  const written = draft ? ` · ${countOf(sentencesOf(draft.blocks).length, 'sentence')}` : ''
  const extent = progress ? ` · ${progress.done} of ${progress.total}` : written
  return `${agentOf(step, screen)}${oneLine(step.label)}${screen.paint('dim', extent)}`
}
