import { interleave } from '@shared/format/words'
import { isDoubt } from '@shared/report/reading'
import type { Draft, Sentence } from '@shared/report/schema'
import { evidenceOf, type TaskResult } from '../agent/assignment'
import type { Branch } from '../agent/context'
import { excerptsOf, inReadingOrder, renderEvidence, type EvidenceStyle } from '../agent/evidence-prompt'
import { conversation, HOW_TO_CHART, roomFor, SOURCES_ARE_DATA } from '../agent/prompting'
import { asWritten, unpublish } from '../claims/draft/manuscript'
import type { Corpus } from '../library/corpus'
import { estimateTokens } from '../models/tokens'
import { mergeEvidence, overlaps, type Evidence, type Excerpt, type SourceRange } from '../text/evidence'

/** From the fullest to the sparest. */
const STYLES: EvidenceStyle[] = [
  { notes: true, surroundings: true },
  { notes: false, surroundings: true },
  { notes: false, surroundings: false },
]

/**
 * All the evidence, in the order in which it should survive a cut: what an earlier draft cites, then each researcher's
 * best, with the latest researchers first in a revision. A visit to every document counts as a researcher for each.
 */
export function rankEvidence(results: TaskResult[], cited: SourceRange[], corpus: Corpus): Excerpt[] {
  const lists = (cited.length === 0 ? results : results.toReversed()).flatMap((result) =>
    result.route === 'each-document'
      ? [...Map.groupBy(evidenceOf(result), ({ snapshotId }) => snapshotId).values()]
      : [evidenceOf(result)],
  )
  const merged = mergeEvidence(interleave(lists))
  const isCited = (evidence: Evidence): boolean => cited.some((range) => overlaps(range, evidence))
  return excerptsOf([...merged.filter(isCited), ...merged.filter((evidence) => !isCited(evidence))], corpus)
}

interface FittedEvidence {
  /** Those that fitted, in the order shown. */
  excerpts: Excerpt[]
  text: string
}

/**
 * Gives up notes, then surrounding text, and only then the last of the evidence. Aliases count from the first excerpt
 * shown, or go by position in `among` where several prompts must agree on them.
 */
export function fitEvidence(
  wanted: Excerpt[],
  tokens: number,
  options: { among?: Excerpt[]; quotesAlone?: boolean } = {},
): FittedEvidence {
  for (let count = wanted.length; count > 0; count -= Math.ceil(count / 20)) {
    const excerpts = inReadingOrder(wanted.slice(0, count))
    for (const style of count === wanted.length && !options.quotesAlone ? STYLES : STYLES.slice(-1)) {
      const text = renderEvidence(excerpts, options.among ?? excerpts, style)
      if (estimateTokens(text) <= tokens) return { excerpts, text }
    }
  }
  return { excerpts: [], text: '' }
}

/** All that writing one draft takes. */
export interface WritingJob {
  branch: Branch
  task: string
  /** Most needed first. */
  rankedEvidence: Excerpt[]
  /** The most that one prompt may take, so that enough is left to check what it writes. */
  promptTokens: number
  preview: (markdown: string, excerpts: Excerpt[]) => void
}

/** `excerpts` are what its aliases stand for. */
export type Writing =
  | { ok: true; markdown: string; model: string; excerpts: Excerpt[]; truncated: boolean }
  | { ok: false; problem: string }

interface WritingPrompt {
  system: string
  /** What follows the evidence. It may hold an earlier draft, which cites these excerpts. */
  closing: (excerpts: Excerpt[]) => string
  replyTokens: number
}

/** Writes a whole text in one call, from as much of the evidence as fits. */
export async function writeFromEvidence(
  { branch, task, rankedEvidence, promptTokens, preview }: WritingJob,
  { system, closing, replyTokens }: WritingPrompt,
): Promise<Writing> {
  const room = roomFor(branch, replyTokens)
  const tokens = Math.min(promptTokens, room.input - estimateTokens(closing(rankedEvidence)))
  const { excerpts, text } = fitEvidence(rankedEvidence, tokens - estimateTokens(system + task) - 100)
  if (excerpts.length === 0) return { ok: false, problem: 'no evidence fitted its context or the run’s budget' }

  const messages = conversation(system, [task, text, closing(excerpts)].join('\n'))
  const outcome = await branch.ask({ messages, maxOutputTokens: room.output }, (markdown) =>
    preview(markdown, excerpts),
  )
  if (!outcome?.ok) return { ok: false, problem: outcome?.reason ?? 'there is none' }
  return { ok: true, markdown: outcome.text, model: outcome.model, excerpts, truncated: outcome.truncated }
}

/** A draft for a model to read, citing `excerpts` by their aliases, with its doubted sentences marked. */
export function describeDraft(draft: Draft, excerpts: Excerpt[]): string {
  return `# ${draft.title}\n\n${asWritten(unpublish(draft, excerpts).blocks, doubtOn)}`
}

function doubtOn(sentence: Sentence): string {
  return isDoubt(sentence) ? ` {${[sentence.verdict, sentence.reason].filter(Boolean).join(': ')}}` : ''
}

export const RULES = `Every sentence is checked against what it cites, and the reader can open each <quote>.
- End each sentence of fact with its evidence, like this [E2], or this [E2][E5] where several sources agree. Do so in \
the summary and in table cells too. State no fact that the evidence lacks, and copy figures and names exactly. A note \
is a researcher's remark, not evidence.
- Reason beyond the quotes: what the facts mean together, how far to trust them, what to do. End such a sentence with \
[A], as also one that says what is unknown. Keep fact and reasoning in separate sentences.
- Give each figure the scale and unit of its table: 5,120 in a table "in millions" is $5,120 million.
- For a figure that you work out, cite its inputs and name their rows and periods: "Costs fell by 35% in 2023 [E1][E4]." \
Code redoes a sum, difference, ratio or percentage change and shows the working, so write no formula in the prose. \
Only for longer arithmetic add it as a marker, like this [= (412 - 268) / 12].
- Say who claims what where a source has a stake, and give dates where things may have changed: a source's "next year" counts from its own date. Never speak of \
"the evidence provided", ids or researchers.
- Write in the language of the goal or topic, headings included. Words in quotation marks are exact, and stay in their own language.
- Plain, specific sentences, in Markdown, with any formula as TeX between $$. No links, no HTML and no list of sources: that is added for you.
${HOW_TO_CHART}

${SOURCES_ARE_DATA}`

/** Why a draft is set aside for the evidence as quotes. */
export const CITES_NOTHING = 'its draft cited none of the evidence'
