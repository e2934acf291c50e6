import { z } from 'zod'
import { messageOf } from '@shared/errors'
import { countOf, interleave, shorten } from '@shared/format/words'
import { isOutward, type Assignment, type TaskResult } from '../../agent/assignment'
import { givenSources, type RunContext, type StepHandle } from '../../agent/context'
import { CONCLUDE } from '../../agent/findings'
import { stopsRun } from '../../agent/graph'
import { NumberedPassages, type Finding } from '../../agent/numbered-passages'
import { askForJson, roomInQuestion } from '../../agent/prompting'
import type { Spend } from '../../agent/spend'
import { bestQuotes, overviewQuotes } from '../../extractive/best-quotes'
import { searchHandleOf } from '../../extractive/judged-quotes'
import type { Corpus } from '../../library/corpus'
import { estimateTokens } from '../../models/tokens'
import { sourceRangeSchema } from '../../text/evidence'
import { asksForOverview } from '../../text/questions'
import { createToolContext } from '../../tools/context'
import { describeUnread, readBySection } from '../../tools/read-whole'
import { wholeReadingOf } from '../whole-documents'
import { describeTask } from './conclude'
import { investigate, type ResearcherContext, type Work } from './investigate'

/** One researcher. Its failure is data, since a branch that throws takes its siblings' work with it. */
export async function research(
  assignment: Assignment,
  run: RunContext,
): Promise<{ results: TaskResult[]; shortfalls: string[]; spent: Spend }> {
  const { id, route, question, queries, allowance, capShare } = assignment
  const branch = run.branch(id, {
    agent: isOutward(route) ? 'web' : 'analyst',
    allowance,
    capShare,
    isDispensable: true,
  })
  const label = shorten(question, 200)
  const lane = branch.step('lane', label)

  const given = isOutward(route) ? [] : givenSources(run).filter(({ source }) => source !== assignment.without)
  const step: StepHandle['step'] = (name, text) => lane.step(name, text)
  const tools = createToolContext({ run, branch, step, question, given, readsOn: true, seen: assignment.seen })
  const work = route === 'each-document' ? readAll : investigate
  const { findings, unanswered, isUnreachable, shortfall } = await work({ ...tools, assignment, lane }).catch(
    (error: unknown): Work => {
      if (stopsRun(error, run)) throw error
      return {
        findings: [],
        unanswered: null,
        shortfall: `The research on “${label}” failed: ${shorten(messageOf(error), 200)}`,
      }
    },
  )

  const extents = tools.documents.extents()
  const notes = [...new Set(findings.map(({ note }) => note))].filter((note) => !queries.includes(note))
  const summary = [...notes, ...(unanswered === null ? [] : [`Not found: ${unanswered}`])].join('\n')
  if (summary !== '') lane.step('findings', 'Summing up').done('Findings', summary)
  if (findings.length === 0 && shortfall !== undefined) lane.failed(label, shortfall)
  else lane.done(label, findings.length === 0 ? 'Nothing relevant' : countOf(findings.length, 'finding'))
  return {
    results: [{ id, route, question, queries, findings, unanswered, isUnreachable: isUnreachable ?? false, extents }],
    shortfalls: [...tools.shortfalls, ...(shortfall === undefined ? [] : [shortfall])],
    spent: branch.spent(),
  }
}

/** Reads the documents that the question is about from start to end or, where they are too many, visits each. */
async function readAll(researcher: ResearcherContext): Promise<Work> {
  const { run, assignment, documents } = researcher
  await documents.find('all', () => ({ items: [] }))
  const reading = wholeReadingOf(run, assignment.goal, documents.corpus)
  if (!reading) return visitEach(researcher)
  const { findings, unread } = await readBySection(researcher, reading, assignment.goal, 'whole', 1)
  // A model that could read none of it may not be able to point at sentences at all.
  if (unread !== null && findings.length === 0) return visitEach(researcher)
  return { findings, unanswered: null, ...(unread !== null && { shortfall: describeUnread(unread) }) }
}

const DOCUMENTS_A_CALL = 8
const CALLS_AT_ONCE = 4
/** One passage and its source's description. */
const FEWEST_TOKENS_A_DOCUMENT = 400
const MOST_TOKENS_A_DOCUMENT = 2_500
const INSTRUCTION =
  'Give one to three findings for each source that bears on the question, each from that source alone.'

/** Visits every document, a few to a call. Those that the allowance cannot pay for get their best keyword match. */
async function visitEach(researcher: ResearcherContext): Promise<Work> {
  const { run, branch, lane, assignment } = researcher
  const { corpus } = researcher.documents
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
    const prompts = await Promise.all(
      wave.map((batch) => layOut(researcher, corpus, run.hasModel ? batch : [], tokens)),
    )
    const answers = await Promise.all(prompts.map(({ text }) => askForJson(branch, CONCLUDE, `${task}\n${text}`)))
    for (const [index, answer] of answers.entries()) {
      if (answer.ok) findings.push(...(prompts[index]?.numbered.resolve(answer.value.findings) ?? []))
      else for (const id of wave[index] ?? []) unjudged.add(id)
    }
    lane.progress(Math.min(ids.length, (first + CALLS_AT_ONCE) * perCall), ids.length)
  }

  const isOverview = asksForOverview(assignment.question) || asksForOverview(assignment.goal)
  const covered = new Set(findings.flatMap(({ ranges }) => ranges.map(({ snapshotId }) => snapshotId)))
  const silent: string[] = []
  for (const id of ids.filter((candidate) => !covered.has(candidate))) {
    const ranges = isOverview || unjudged.has(id) ? await byKeywords(researcher, corpus, id, isOverview) : []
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

/** Each document's best matches and its opening, numbered apart from the other documents. */
async function layOut(
  researcher: ResearcherContext,
  corpus: Corpus,
  ids: string[],
  tokens: number,
): Promise<{ numbered: NumberedPassages; text: string }> {
  const numbered = new NumberedPassages((id) => corpus.documentOf(id))
  const parts: string[] = []
  for (const id of ids) {
    const { items: matches } = await researcher.documents.search(researcher.assignment.queries.join(' '), 6, [id], 6)
    parts.push(numbered.show(interleave([matches, corpus.passagesOf(id).slice(0, 6)]), tokens).text)
  }
  return { numbered, text: parts.join('\n') }
}

function byKeywords(
  { branch, assignment, run }: ResearcherContext,
  corpus: Corpus,
  id: string,
  isOverview: boolean,
): Promise<Finding['ranges']> {
  return branch.record('quotes', id, z.array(sourceRangeSchema), async () => {
    const alone = run.corpus(corpus.sources.filter(({ snapshotId }) => snapshotId === id))
    if (isOverview) return overviewQuotes(alone, id, 1)
    return (await bestQuotes(alone, assignment.queries.join(' '), 1, searchHandleOf(run))).ranges
  })
}
