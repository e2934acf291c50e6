import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { isOutward, ROUTES, type Route, type TaskResult } from '../../../agent/assignment'
import type { Asker, RunContext } from '../../../agent/context'
import { attributes } from '../../../agent/prompting'
import { estimateTokens, takeWithin } from '../../../models/tokens'
import { describeBrief, describeFiles } from '../../../workflows/research/request'
import type { ResearchState } from '../../../workflows/research/state'
import type { Audience } from '../../../workflows/research/supervisor/routes'

const FINDINGS_TOKENS = 2_500

const ROUTE_USES: Record<Route, string> = {
  documents: 'searches the user’s own files',
  'each-document': 'visits every one of the user’s files: only for a question about all of them',
  web: 'searches the web and Wikipedia',
  scholarly: 'searches abstracts of papers',
}

export const taskSchema = z.object({
  // Any text passes, so that one unknown route costs one task and not the plan.
  route: z.string().meta({ enum: ROUTES }),
  question: z.string(),
  query: z.string().default(''),
})

/** The brief, the routes and the research so far, as far as this planner may see them, in at most `tokens`. */
export function briefPlanner(
  state: ResearchState,
  audience: Audience,
  run: RunContext,
  asker: Asker,
  tokens: number,
): string {
  const head = [
    `Today is ${run.input.date}.`,
    describeBrief(state.brief, state.steering, asker),
    ...(state.files.count === 0 ? [] : [describeFiles(state.files, audience.seesDocuments, asker)]),
    `<routes>\n${audience.routes.map((route) => `${route}: ${ROUTE_USES[route]}`).join('\n')}\n</routes>`,
  ].join('\n')
  const visible = state.results.filter(({ route }) => audience.seesDocuments || isOutward(route))
  const room = Math.min(FINDINGS_TOKENS * Math.max(1, visible.length / 6), tokens - estimateTokens(head))
  const reports = visible.map((result) => describeResult(result, room / visible.length))
  const aside = visible.length < state.results.length ? ['The user’s files are being researched apart from this.'] : []
  return [head, ...aside, ...takeWithin(reports, room, String)].join('\n')
}

function describeResult({ route, question, queries, findings, unanswered }: TaskResult, tokens: number): string {
  const query = queries.join('; ')
  const about = attributes({ route, question, query: query === question ? null : query })
  const frame = (lines: string[]): string => `<researched${about}>\n${asData(lines.join('\n'))}\n</researched>`
  const missing = unanswered === null ? [] : [`Not found: ${unanswered}`]
  const notes = [...new Set(findings.map(({ note }) => `- ${note}`))]
  const shown = takeWithin(notes, tokens - estimateTokens(frame(missing)) - 15, (note) => `${note}\n`)
  const more = shown.length < notes.length ? [`- and ${notes.length - shown.length} more`] : []
  return frame([...(notes.length === 0 ? ['Nothing found.'] : shown), ...more, ...missing])
}
