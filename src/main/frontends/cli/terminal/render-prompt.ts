import { describeCap, describeEstimate } from '@shared/contract/model-words'
import { describeChoices, sectionsOf } from '@shared/research/shape'
import type { Estimate } from '@shared/runs/cap'
import { MAY_HAVE_RUN, type Prompt } from '@shared/runs/prompts'
import { describeColumn } from '@shared/table/columns'
import { describeWork, MAY_PASS_CAP, mayPassCap, workFor } from '@shared/table/estimate'
import { printable, wrap, type Screen } from './text'

export function renderPrompt(prompt: Prompt, screen: Screen): string {
  const heading = (text: string): string => screen.paint(['bold', 'cyan'], text)
  const indented = (text: string, lead: string = '  '): string => wrap(printable(text), screen.width, lead)
  const costOf = (estimate: Estimate): string =>
    indented(`${describeEstimate(estimate)} · ${describeCap(estimate.cap)}`)
  if (prompt.kind === 'clarify') return `${heading('One question first')}\n${indented(prompt.question)}`
  if (prompt.kind === 'columns') {
    const work = workFor(prompt.columns, prompt.workload)
    return [
      heading('Columns'),
      ...prompt.columns.map((column, index) => indented(describeColumn(column), `  ${index + 1}. `)),
      heading('Estimate'),
      indented(describeWork(work)),
      ...(work.estimate ? [costOf(work.estimate)] : []),
      ...(work.estimate && mayPassCap(work.estimate) ? [indented(MAY_PASS_CAP)] : []),
    ].join('\n')
  }
  if (prompt.kind === 'tool') {
    const warning = prompt.mayHaveRun ? [indented(MAY_HAVE_RUN)] : []
    return [heading(printable(`Run ${prompt.server} › ${prompt.tool}?`)), indented(prompt.input), ...warning].join('\n')
  }
  const questions = prompt.brief.questions.map((question, index) => indented(question, `  ${index + 1}. `))
  const { shape } = prompt.brief
  const form = [
    ...sectionsOf(shape).map(({ level, text }) => indented(text, '  '.repeat(level - 1))),
    ...[describeChoices(shape)].filter(Boolean).map((choices) => indented(choices)),
  ]
  const report = form.length === 0 ? [] : [heading('Report'), ...form]
  const cost = prompt.estimate ? [heading('Estimate'), costOf(prompt.estimate)] : []
  return [heading('Brief'), indented(prompt.brief.goal), ...questions, ...report, ...cost].join('\n')
}
