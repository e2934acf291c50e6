import { shorten } from '@shared/format/words'
import { isDoubt, notice, sentencesOf } from '@shared/report/reading'
import type { Draft } from '@shared/report/schema'
import type { RunContext } from '../../agent/context'
import { excerptsOf } from '../../agent/evidence-prompt'
import { leftInAll, NO_SPEND } from '../../agent/spend'
import { keepFailure, ToolFailure } from '../../agent/tool'
import { checkDraft } from '../../claims/check'
import { compose } from '../../claims/draft/compose'
import { publish } from '../../claims/draft/manuscript'
import { emptyDraft, quotesDraft } from '../../claims/draft/quotes-draft'
import { completeFollowUp, quotesFor } from '../../extractive/best-quotes'
import { coverageOf, notesOnIndexing, notesOnUnneeded } from '../../steps/given-sources'
import { flagRetractions } from '../../steps/retractions'
import { outlineDraft, outlineQuoteSchema, summaryByOutline } from '../../steps/whole-documents'
import { sourceRangeSchema } from '../../text/evidence'
import { evaluateArithmetic, formatResult } from '../../text/figures/arithmetic'
import { createToolContext } from '../../tools/context'
import { Documents } from '../../tools/documents'
import { searchWeb } from '../../tools/search-web'
import { premisesOf } from './memory'
import type { AskState, AskUpdate } from './state'

/** Checks the answer as a report is checked, and closes the turn with its summary. */
export async function answer(state: AskState, run: RunContext): Promise<AskUpdate> {
  const { draft: written, writtenBy, ...answered } = await bestAnswer(state, run)
  const { sources } = run.corpus()
  const shortfalls = [...notesOnIndexing(sources), ...answered.shortfalls]
  const { draft, notes } = await flagRetractions(written, run)
  const { toolCalls, errors, memory, exit } = state
  const retries = run.view().usage.reduce((sum, { failures }) => sum + failures, 0)
  const turn = { nodes: [...state.path, 'deliver'], toolCalls, errors, retries, memory, exit: exit ?? 'answered' }
  run.announce({ type: 'turn', turn })
  run.announce({
    type: 'report',
    report: {
      ...draft,
      title: shorten(run.input.question, 160),
      writtenBy,
      draftNumber: null,
      notes: [...notes, ...state.shortfalls, ...shortfalls, ...state.notes, ...notesOnUnneeded(sources)],
      coverage: coverageOf(sources, draft.citations, state.extents),
    },
  })
  return { shortfalls }
}

/** The model's answer or, where it states facts and cites nothing for any of them, the best quotes. */
async function bestAnswer(
  state: AskState,
  run: RunContext,
): Promise<{ draft: Draft; shortfalls: string[]; writtenBy: string | null }> {
  if (!state.answer) return { ...(await answerWithoutModel(run)), writtenBy: null }
  const { hadCitations, ...own } = { ...(await checked(state, state.answer, run)), writtenBy: state.answer.model }
  const isUngrounded = own.draft.citations.length === 0 && (hadCitations || sentencesOf(own.draft.blocks).some(isDoubt))
  const draft = isUngrounded ? await answerInQuotes(run) : null
  if (!draft) return own
  const reason = 'The best passages are shown as quotes, because the model’s answer cited none of them.'
  run.branch('deliver', { agent: 'writer', allowance: NO_SPEND }).showFallback?.(reason)
  return { draft, shortfalls: [reason], writtenBy: null }
}

async function checked(
  state: AskState,
  { text, truncated, evidence, calculations }: NonNullable<AskState['answer']>,
  run: RunContext,
): Promise<{ draft: Draft; shortfalls: string[]; hadCitations: boolean }> {
  const premises = premisesOf(run, state.memory)
  // An answer has no title, so a first line that looks like one stays in its text.
  const written = compose(text.replace(/^\s*# /, '## '), excerptsOf(evidence, run.corpus()), premises, calculations)
  run.showDraft(() => publish(written))
  const allowance = leftInAll(run.limits, state)
  const { manuscript, shortfall } = await checkDraft(
    written,
    { path: 'checker', premises, earlier: null, allowance },
    run,
  )
  const shortfalls = [truncated && 'The model stopped short, so part of the answer is missing.', shortfall]
  return {
    draft: publish(manuscript),
    shortfalls: shortfalls.filter((note) => note !== false),
    hadCitations: publish(written).citations.length > 0,
  }
}

const QUOTES = 4
const TURNS_RECALLED = 6
const ASKS_FOR_A_SUM = /^(?:what(?:['’]s| is)|how much is|calculate|compute|work out)\s+|\s*[=?]+$/gi

/** The agent's fallback: plain arithmetic is worked out, and any other question gets the best quotes. */
async function answerWithoutModel(run: RunContext): Promise<{ draft: Draft; shortfalls: string[] }> {
  const { question, reach } = run.input
  const expression = question.replace(ASKS_FOR_A_SUM, '')
  const sum = evaluateArithmetic(expression)
  if (sum.ok && sum.hasOperation) {
    const sentence = notice(`${expression} = ${formatResult(sum.value)}`)
    const sentences = [
      { ...sentence, verdict: 'analysis' as const, judge: 'code' as const, calculations: [expression] },
    ]
    return { draft: { title: '', citations: [], blocks: [{ type: 'paragraph', sentences }] }, shortfalls: [] }
  }

  const shortfalls: string[] = []
  for (const kind of (['web', 'scholarly'] as const).filter((one) => reach[one])) {
    const branch = run.branch(kind, { agent: 'web', allowance: NO_SPEND })
    const context = createToolContext({ run, branch, question, step: (name, label) => branch.step(name, label) })
    const found = await searchWeb(context, kind, question, 'search').catch(keepFailure)
    if (found instanceof ToolFailure) shortfalls.push(`The web could not be searched. ${found.message}`)
  }
  const nothing = [
    'Nothing relevant was found, so nothing is cited. Ask in the words that the sources would use, or add others.',
  ]
  return { draft: (await answerInQuotes(run)) ?? emptyDraft('', nothing), shortfalls }
}

/** From the sources that the thread has already. Null where none bears on the question. */
async function answerInQuotes(run: RunContext): Promise<Draft | null> {
  const { question } = run.input
  const documents = new Documents(run, run.branch('quotes', { agent: 'analyst', allowance: NO_SPEND }))
  const summary = await documents.lookUp('summary', question, outlineQuoteSchema, 'none', (corpus) => ({
    items: summaryByOutline(question, corpus),
  }))
  if (summary.items.length > 0) return outlineDraft('', summary.items, run.corpus())
  const { items } = await documents.lookUp('quotes', question, sourceRangeSchema, { question }, async (corpus) => {
    const { thread, library } = run
    const turns = Math.min(thread.length, TURNS_RECALLED)
    const earlier = Array.from({ length: turns }, (_, turn) => thread.viewAt(thread.length - turns + turn).question)
    const whole = [...earlier, question].reduce((before, next) =>
      completeFollowUp(corpus, library.search, before, next),
    )
    // Where that finds nothing, the user may have changed the subject.
    for (const asked of new Set([whole, question])) {
      const { ranges } = await quotesFor(run, corpus, asked, QUOTES)
      if (ranges.length > 0) return { items: ranges }
    }
    return { items: [] }
  })
  const excerpts = excerptsOf(items, run.corpus())
  return excerpts.length > 0 ? quotesDraft('', [{ heading: null, excerpts }]) : null
}
