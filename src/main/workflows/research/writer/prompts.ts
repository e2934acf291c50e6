import type { Critique, Draft } from '@shared/report/schema'
import type { Branch, RunContext } from '../../../agent/context'
import { clip, SOURCES_ARE_DATA, standingInstructions, tag } from '../../../agent/prompting'
import { describeDraft, RULES, writeFromEvidence, type Writing, type WritingJob } from '../../../steps/writing'
import type { Excerpt } from '../../../text/evidence'
import { describeBrief } from '../request'
import { describeShape } from '../shape/request'
import type { ResearchState } from '../state'

const OPENING = `- "# " and a short title that names the subject.
- "## Executive summary": the answer in its first sentence, then the main reasons and the main caveat.
- "## Key findings": three to seven, of a sentence or two each. This is the report's only numbered list.`

const CLOSING = `- "## Conflicting information": where sources disagree, both sides, and which is more credible.
- "## Knowledge gaps": what the brief asks that remains unknown.
- "## Recommendations": as bullets, if the reader has something to decide.`

const WHOLE_REPORT = `You write a research report from a brief and the evidence that researchers found.

A question that a few sentences can answer gets a "# " title and those sentences, answer first, and nothing else. \
Any other gets:
${OPENING}
- The analysis, under "## " headings that suit the brief, with a table wherever things are compared. It adds the \
detail and the reasoning, and does not repeat the findings.
${CLOSING}
Leave out any section that has nothing to say. The brief's own demands on form come before all of this.

${RULES}`

const OUTLINED_REPORT = `You write a research report from a brief and the evidence that researchers found.

Begin with "# " and a short title that names the subject. Then give every heading of the outline, word for word, \
untranslated and in order, and no other, unless the user has since asked to change them. \
The text under a heading there says what belongs in that section: follow it, \
but do not copy it or treat it as evidence. Where the evidence has nothing for a section, say so in one sentence. Use a \
table wherever things are compared.

${RULES}`

/** After a prompt that ends in tags, a weak model writes more tags. */
const BEGIN = 'Now answer the goal from this evidence, citing it like this [E1].'

export const OUTLINE = `You outline a long research report from a brief and its evidence.

Plan three to eight sections of analysis that together meet the brief, in reading order, with headings in the language \
of the goal. Leave out the summary, key findings, conflicts, gaps and recommendations: they are written afterwards. \
Sections are written apart, so give each piece of evidence to one section only, and say in "purpose" what that section \
alone must establish. ${SOURCES_ARE_DATA}

Reply in JSON: {"sections": [{"heading": "…", "purpose": "…", "evidence": ["E1", "E4"]}]}`

export const SECTION = `You write one section of a long research report.

Write only the body of your section, without its heading, an introduction or a conclusion, and leave the other \
sections' subjects to them. Open with its main point. Use a table where things are compared, "### " for any \
subheading, and no numbered list.

${RULES}`

export const FRAME = `You finish a long research report whose sections are written. Their citations are your evidence: \
cite what a section cites for the same fact.

Write these parts, in your own fresh and briefer words:
${OPENING}
- A line that holds only "---". The sections go there.
${CLOSING}
Leave out any part that has nothing to say.

${RULES}`

const REVISE = `Revise the earlier draft to meet the critique, using any new evidence. Keep what was good word for \
word, mend or drop the sentences marked in braces, and reply with the whole of it.`

const REPORT_TOKENS = 8_000

/** Writes, or revises, the report in one call. */
export function writeWhole(job: ReportJob): Promise<Writing> {
  const { isOutlined, revising } = job
  const closing = (excerpts: Excerpt[]): string =>
    revising
      ? [
          tag('earlier-draft', describeDraft(revising.earlier, excerpts)),
          describeCritique(revising.critique),
          REVISE,
        ].join('\n')
      : BEGIN
  const system = isOutlined ? OUTLINED_REPORT : WHOLE_REPORT
  return writeFromEvidence(job, { system, closing, replyTokens: REPORT_TOKENS })
}

const GAPS_TOKENS = 500

/** Its `task` is the date, the brief and what the researchers could not find. */
export interface ReportJob extends WritingJob {
  /** The task holds the user's outline. */
  isOutlined: boolean
  revising: { earlier: Draft; critique: Critique } | null
}

export function describeAssignment(state: ResearchState, run: RunContext, branch: Branch): string {
  const gaps = state.results.flatMap(
    ({ question, findings, unanswered }) => unanswered ?? (findings.length === 0 ? question : []),
  )
  return [
    `Today is ${run.input.date}.`,
    ...standingInstructions(run.input.instructions, branch),
    describeBrief(state.brief, state.steering, branch),
    ...describeShape(state.brief.shape, branch),
    ...(gaps.length === 0
      ? []
      : [tag('not-found-by-one-researcher', clip(gaps.join('\n'), Math.min(GAPS_TOKENS, branch.contextTokens / 16)))]),
  ].join('\n')
}

export function describeCritique({ improvements, unsupportedClaims }: Critique): string {
  const points = [...improvements, ...unsupportedClaims.map((claim) => `Unsupported: ${claim}`)]
  return tag('critique', points.map((point) => `- ${point}`).join('\n'))
}
