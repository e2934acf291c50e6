import type { Draft } from '@shared/report/schema'
import type { RunContext } from '../../agent/context'
import { NO_SPEND } from '../../agent/spend'
import { emptyDraft, notice, quotesDraft } from '../../claims/draft/quotes-draft'
import { bestQuotes } from '../../extractive/best-quotes'
import { evaluateArithmetic, formatResult } from '../../text/figures/arithmetic'
import { lookUp } from '../../tools/search-sources'
import { gatherFromWeb } from '../../tools/search-web'
import { excerptsOf } from '../excerpts'
import { seekerOf } from '../retrieval'

const QUOTES = 4
const ASKS_FOR_A_SUM = /^(?:what(?:['’]s| is)|how much is|calculate|compute|work out)\s+|\s*[=?]+$/gi

/** The agent's fallback: plain arithmetic is worked out, and any other question gets the best quotes. */
export async function answerWithoutModel(run: RunContext): Promise<{ draft: Draft; shortfalls: string[] }> {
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
    const found = await gatherFromWeb(run, run.branch(kind, { agent: 'web', allowance: NO_SPEND }), kind, question)
    if (typeof found === 'string') shortfalls.push(`The web could not be searched. ${found}`)
  }
  const nothing = [
    'Nothing relevant was found, so nothing is cited. Ask in the words that the sources would use, or add others.',
  ]
  return { draft: (await answerInQuotes(run)) ?? emptyDraft('', nothing), shortfalls }
}

/** From the sources that the thread has already. Null where none bears on the question. */
export async function answerInQuotes(run: RunContext): Promise<Draft | null> {
  const { question } = run.input
  const ranges = await lookUp(
    run,
    run.branch('quotes', { agent: 'analyst', allowance: NO_SPEND }),
    { kind: 'quotes', query: question },
    async (corpus) => (await bestQuotes(corpus, question, QUOTES, seekerOf(run))).ranges,
  )
  const excerpts = excerptsOf(ranges, run.corpus())
  return excerpts.length > 0 ? quotesDraft('', [{ heading: null, excerpts }]) : null
}
