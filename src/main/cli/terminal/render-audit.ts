import { referencesOf, tallyOfFindings } from '@shared/audit/reading'
import { describeState } from '@shared/audit/schema'
import { sentencesOf } from '@shared/report/reading'
import type { Report } from '@shared/report/schema'
import { oneLine, wrap, type Screen } from '../../frontends/cli/terminal/text'

/** How many sentences have each finding, and each reference that was not simply read. */
export function renderAudit(report: Report, screen: Screen): string {
  const tally = tallyOfFindings(sentencesOf(report.blocks)).map(({ label, count }) => `${count} ${label}`)
  const lines = referencesOf(report)
    .filter(({ reason }) => reason !== null)
    .map((one) => wrap(oneLine(`${one.label} (${describeState(one)}): ${one.reason}`), screen.width, '  ', '    '))
  return [wrap(screen.paint('bold', `Findings: ${tally.join(', ') || 'none'}`), screen.width), ...lines].join('\n')
}
