import { UserError } from '@shared/errors'
import { fromData } from '@shared/format/escaping'
import { shorten } from '@shared/format/words'
import { citedIn, mapCitations } from '@shared/report/editing'
import { notice, textOf } from '@shared/report/reading'
import type { Block, Draft, Sentence } from '@shared/report/schema'
import type { Branch, RunContext } from '../agent/context'
import { excerptsCitedIn, excerptsOf } from '../agent/evidence-prompt'
import { clip, standingInstructions, tag } from '../agent/prompting'
import { answerOf, runToolLoop } from '../agent/tool-loop'
import { checkDraft } from '../claims/check'
import { compose } from '../claims/draft/compose'
import { withChartOf } from '../claims/draft/keep-charts'
import { asWritten, mapSentences, publish, type Manuscript } from '../claims/draft/manuscript'
import { calculationsIn } from '../claims/recheck'
import { unitIn } from '../documents/tables/unit'
import { estimateTokens, takeWithin } from '../models/tokens'
import { createToolContext, type ToolContext } from '../tools/context'
import { followUpWebTools } from '../tools/search-web'
import { HOW_TO_READ, readingTools } from '../tools/toolset'
import { flagRetractions } from './retractions'
import { fitEvidence, RULES } from './writing'

const MOST_TOOL_CALLS = 12
const WRITING = { calls: MOST_TOOL_CALLS + 3, tokens: 150_000 }
const CHECKING = { calls: 10, tokens: 60_000 }
/** Its rewrite must fit in one reply, with room to grow. */
const LONGEST_PASSAGE_TOKENS = 2_000
const AROUND_TOKENS = 600

const JOB = `You change one passage of a report as the user asks. Reply with the new passage alone, which takes the old \
one's place between <before> and <after>: repeat nothing of those. Change only what was asked. Otherwise keep its words, \
citations, language and form, so that a table stays a table and part of a paragraph stays a few sentences. If something \
cannot be done, leave that as it is, and say why in a sentence at the end, like this <note>No source gives 2021.</note>`

const WITH_TOOLS = `${JOB} Where the request needs evidence that you lack, find it with the tools, at most \
${MOST_TOOL_CALLS} calls in all, and cite the numbers of the sentences that they show. ${HOW_TO_READ}

${RULES}`

interface Request {
  instruction: string
  report: Draft
  passage: { blocks: Block[]; before: Block[]; after: Block[]; lead: Sentence | null }
}

interface Rewrite {
  /** Null where the model changed nothing. */
  draft: Draft | null
  /** Stands above it while it is checked: a table's unit may be given in the words before the passage. */
  above: Block[]
  remark: string | null
  notes: string[]
}

/** The model rewrites a passage, reading the run's sources as it needs, and what it writes is checked as a draft is. */
export async function rewritePassage(request: Request, run: RunContext): Promise<Rewrite> {
  const { instruction, report, passage } = request
  const numbers = citedIn(passage.blocks)
  const citations = numbers.flatMap((number) => report.citations[number - 1] ?? [])
  const old: Manuscript = {
    title: '',
    blocks: passage.blocks.map((block) => mapCitations(block, (number) => numbers.indexOf(number) + 1)),
    excerpts: excerptsCitedIn({ citations }, run.corpus()),
  }

  const branch = run.branch('writer', { agent: 'writer', allowance: WRITING, waitsForCap: true })
  if (estimateTokens(markdownOf(old.blocks)) > Math.min(LONGEST_PASSAGE_TOKENS, branch.contextTokens / 6))
    throw new UserError('That is too long to change at once. Select less, or use Revise report for the whole.')
  const step = branch.step('change', `Changing a passage: “${shorten(instruction, 80)}”`)
  const context = createToolContext({
    run,
    branch,
    question: `${instruction} ${shorten(plainTextOf(passage.blocks), 300)}`,
    step: (name, label) => step.step(name, label),
    given: run.corpus().sources.filter(({ via }) => run.input.reach.documents || via !== 'dropped'),
    labelOf: (number) => `[E${numbers.length + number}] `,
  })
  const { text, remark } = await write(request, old, context)
  step.done(`Proposed a change to a passage: “${shorten(instruction, 80)}”`)

  const last = passage.before.at(-1)
  const unit = last?.type === 'heading' || last?.type === 'paragraph' ? unitIn(plainTextOf([last])) : null
  const above: Block[] = unit ? [{ type: 'heading', level: 3, text: `(${unit})` }] : []
  // The instruction is no premise: a figure that the user asks for needs a source, as one that they type does.
  const premises = [run.input.date, run.input.question]
  const excerpts = [...old.excerpts, ...excerptsOf(context.numbered.sentences, run.corpus())]
  const worked = [...calculationsIn(old.blocks), ...context.calculations]
  const composed = compose(`${markdownOf(above)}\n\n${text}`, excerpts, premises, worked).blocks.slice(above.length)
  const kept = composed.map((block) => old.blocks.find((one) => isSameBlock(one, block)))
  const isSame = kept.length === old.blocks.length && kept.every((block, index) => block === old.blocks[index])
  if (isSame || composed.length === 0) return { draft: null, above, remark, notes: context.shortfalls }

  // The judge is shown the sentence before the passage, which is not itself judged.
  const [first, ...others] = composed
  const lead = passage.lead && first?.type === 'paragraph' ? [notice(textOf(passage.lead))] : []
  const led =
    first?.type === 'paragraph' ? [{ ...first, sentences: [...lead, ...first.sentences] }, ...others] : composed
  const { manuscript, shortfall } = await checkDraft(
    { title: '', blocks: [...above, ...led], excerpts },
    { path: 'checker', premises, earlier: { ...old, blocks: [...above, ...old.blocks] }, allowance: CHECKING },
    run,
  )
  let leadsLeft = lead.length
  const blocks = mapSentences(manuscript.blocks.slice(above.length), (one) => (leadsLeft-- > 0 ? [] : one)).map(
    (block, index, all) => kept[index] ?? withSettingsOf(old.blocks, block, all),
  )
  const { draft, notes } = await flagRetractions(publish({ ...manuscript, blocks }), run)
  return { draft, above, remark, notes: [...context.shortfalls, ...(shortfall ? [shortfall] : []), ...notes] }
}

async function write(
  { instruction, report, passage }: Request,
  old: Manuscript,
  context: ToolContext,
): Promise<{ text: string; remark: string | null }> {
  const { run, branch } = context
  const task = (evidence: string): string =>
    [
      `Today is ${run.input.date}.`,
      ...standingInstructions(run.input.instructions, branch),
      tag('report-title', report.title),
      tag('topic', clip(run.input.question, AROUND_TOKENS / 2)),
      evidence,
      tag('before', nearest(passage.before, 'end', branch)),
      tag('selected', markdownOf(old.blocks)),
      tag('after', nearest(passage.after, 'start', branch)),
      tag('request', instruction),
    ].join('\n')
  const loop = await runToolLoop(context, {
    system: WITH_TOOLS,
    task,
    opening: (tokens) => fitEvidence(old.excerpts, tokens, { among: old.excerpts }).text,
    tools: [...readingTools(context), ...followUpWebTools(context, instruction)],
    maxTurns: MOST_TOOL_CALLS + 1,
    maxCalls: MOST_TOOL_CALLS,
    reserve: () => WRITING.tokens / 5,
  })
  const reply = await answerOf(branch, `${JOB}\n\n${RULES}`, task, loop)
  if (!reply?.ok || reply.text.trim() === '')
    throw new UserError(`The model proposed nothing: ${reply?.ok === false ? reply.reason : 'its reply was empty'}.`)
  if (reply.truncated) throw new UserError('The model stopped before the passage’s end. Select less, and ask again.')

  const [note = '', remark = ''] = /<note>([^]*?)(?:<\/note>|$)/.exec(reply.text) ?? []
  const text = reply.text
    .replace(note, '')
    .replace(/<\/?selected>/g, '')
    .trim()
    .replace(/^```(?:markdown|md)\n([^]*)\n```$/, '$1')
    // A passage has no title.
    .replace(/^# /, '## ')
  return { text, remark: shorten(fromData(remark).trim(), 400) || null }
}

function markdownOf(blocks: Block[]): string {
  return asWritten(blocks, () => '')
}

function plainTextOf(blocks: Block[]): string {
  return markdownOf(mapSentences(blocks, ({ spans }) => ({ ...notice(''), spans })))
}

/** The lines beside the passage. They are given without citations, whose evidence the model is not shown. */
function nearest(blocks: Block[], side: 'start' | 'end', { contextTokens }: Branch): string {
  const words = plainTextOf(blocks).split(/(?<=[\s。])/)
  const tokens = Math.min(AROUND_TOKENS, contextTokens / 20)
  const taken = takeWithin(side === 'start' ? words : words.toReversed(), tokens, String)
  return (side === 'start' ? taken : taken.toReversed()).join('')
}

/** A quotation comes back from Markdown as a paragraph, and so does a heading with a figure that the evidence lacks. */
function isSameBlock(old: Block, written: Block): boolean {
  const markdown = markdownOf([written])
  return markdownOf([old]) === markdown || (old.type === 'heading' && old.text === markdown)
}

/** A table or a list keeps what Markdown does not carry, such as its chart or being the key findings. */
function withSettingsOf(old: Block[], block: Block, all: Block[]): Block {
  const isAlike = ({ type }: Block): boolean => type === block.type
  const was = old.filter(isAlike)[all.filter(isAlike).indexOf(block)]
  return was?.type === 'table' && block.type === 'table' ? withChartOf(was, block) : { ...was, ...block }
}
