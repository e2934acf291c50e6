import { describeCap, describeEstimate } from '@shared/contract/model-words'
import type { Prompt } from '@shared/runs/prompts'
import { describeColumn } from '@shared/table/columns'
import { describeWork, MAY_PASS_CAP, mayPassCap, workFor } from '@shared/table/estimate'
import { printable, wrap, type Screen } from '../../frontends/cli/terminal/text'

export function renderColumns({ columns, workload }: Extract<Prompt, { kind: 'columns' }>, screen: Screen): string {
  const heading = (text: string): string => screen.paint(['bold', 'cyan'], text)
  const indented = (text: string, lead: string = '  '): string => wrap(printable(text), screen.width, lead)
  const work = workFor(columns, workload)
  const { estimate } = work
  return [
    heading('Columns'),
    ...columns.map((column, index) => indented(describeColumn(column), `  ${index + 1}. `)),
    heading('Estimate'),
    indented(describeWork(work)),
    ...(estimate ? [indented(`${describeEstimate(estimate)} · ${describeCap(estimate.cap)}`)] : []),
    ...(estimate && mayPassCap(estimate) ? [indented(MAY_PASS_CAP)] : []),
  ].join('\n')
}
