import { z } from 'zod'
import { countOf, shorten } from '@shared/format/words'
import { interleave } from '@shared/interleave'
import { Desk, type Finding } from '../../agent/numbered-passages'
import { askForJson, roomInQuestion } from '../../agent/prompting'
import { bestQuotes } from '../../extractive/best-quotes'
import type { Corpus } from '../../library/corpus'
import { overviewQuotes } from '../../library/overview-quotes'
import { estimateTokens } from '../../models/tokens'
import { givenSources } from '../../steps/given-sources'
import { CONCLUDE, describeTask } from '../../steps/researcher/conclude'
import type { Work } from '../../steps/researcher/investigate'
import { sourceRangeSchema } from '../../text/evidence'
import { asksForOverview } from '../../text/terms'
import { retrieve, type Post } from '../../tools/search-scope'
import { seekerOf } from '../retrieval'

const DOCUMENTS_A_CALL = 8
const CALLS_AT_ONCE = 4
/** One passage and its source's description. */
const FEWEST_TOKENS_A_DOCUMENT = 400
const MOST_TOKENS_A_DOCUMENT = 2_500
const INSTRUCTION =
  'Give one to three findings for each source that bears on the question, each from that source alone.'

/** Visits every document, a few to a call. Those that the allowance cannot pay for get their best keyword match. */
export async function visitEach(post: Post): Promise<Work> {
  const { run, branch, lane, assignment } = post
  const corpus = run.corpus(givenSources(run))
  const ids = corpus.snapshotIds
  const task = `${describeTask(assignment)}\n${INSTRUCTION}`
  const room = roomInQuestion(branch, CONCLUDE) - estimateTokens(task) - 20
  const perCall = Math.max(1, Math.min(DOCUMENTS_A_CALL, Math.floor(room / FEWEST_TOKENS_A_DOCUMENT)))
  const batches = Array.from({ length: Math.ceil(ids.length / perCall) }, (_, index) =>
    ids.slice(index * perCall, (index + 1) * perCall),
  )
  const overhead = estimateTokens(CONCLUDE.system + task) + 200
  const affordable = (branch.left().tokens - batches.length * overhead) / ids.length
  const tokens = Math.min(MOST_TOKENS_A_DOCUMENT, room / perCall, Math.max(FEWEST_TOKENS_A_DOCUMENT, affordable))

  const findings: Finding[] = []
  const unjudged = new Set<string>()
  for (let first = 0; first < batches.length; first += CALLS_AT_ONCE) {
    const wave = batches.slice(first, first + CALLS_AT_ONCE)
    const prompts = await Promise.all(wave.map((batch) => layOut(post, corpus, run.hasModel ? batch : [], tokens)))
    const answers = await Promise.all(prompts.map(({ text }) => askForJson(branch, CONCLUDE, `${task}\n${text}`)))
    for (const [index, answer] of answers.entries()) {
      if (answer.ok) findings.push(...(prompts[index]?.desk.resolve(answer.value.findings) ?? []))
      else for (const id of wave[index] ?? []) unjudged.add(id)
    }
    lane.progress(Math.min(ids.length, (first + CALLS_AT_ONCE) * perCall), ids.length)
  }

  const isOverview = asksForOverview(assignment.question) || asksForOverview(assignment.goal)
  const covered = new Set(findings.flatMap(({ ranges }) => ranges.map(({ snapshotId }) => snapshotId)))
  const silent: string[] = []
  for (const id of ids.filter((candidate) => !covered.has(candidate))) {
    const ranges = isOverview || unjudged.has(id) ? await byKeywords(post, corpus, id, isOverview) : []
    if (ranges.length > 0) findings.push({ note: assignment.goal, ranges })
    else silent.push(corpus.documentOf(id).name)
  }
  lane.step('visited', 'Visiting').done(`Visited ${countOf(ids.length, 'document')}`)
  const shortfall = `${countOf(unjudged.size, 'document')} could be searched only by keywords, not read by the model. A greater depth allows more.`
  return {
    findings,
    unanswered:
      silent.length === 0
        ? null
        : `Anything relevant in ${countOf(silent.length, 'document')}: ${shorten(silent.join(', '), 600)}`,
    ...(run.hasModel && unjudged.size > 0 && { shortfall }),
  }
}

/** Each document's best matches and its opening, on a desk of their own. */
async function layOut(
  post: Post,
  corpus: Corpus,
  ids: string[],
  tokens: number,
): Promise<{ desk: Desk; text: string }> {
  const desk = new Desk((id) => corpus.documentOf(id))
  const parts: string[] = []
  for (const id of ids) {
    const matches = await retrieve(post, corpus, post.assignment.queries.join(' '), 6, id)
    parts.push(desk.show(interleave([matches, corpus.passagesOf(id).slice(0, 6)]), tokens).text)
  }
  return { desk, text: parts.join('\n') }
}

function byKeywords(
  { branch, assignment, run }: Post,
  corpus: Corpus,
  id: string,
  isOverview: boolean,
): Promise<Finding['ranges']> {
  return branch.record('quotes', id, z.array(sourceRangeSchema), async () => {
    const alone = run.corpus(corpus.sources.filter(({ snapshotId }) => snapshotId === id))
    if (isOverview) return overviewQuotes(alone, id, 1)
    return (await bestQuotes(alone, assignment.queries.join(' '), 1, seekerOf(run))).ranges
  })
}
