import { z } from 'zod'
import { countOf, shorten } from '@shared/format/words'
import { isOutward, type Assignment, type Route, type TaskResult } from '../../agent/assignment'
import type { StepHandle } from '../../agent/context'
import { CONCLUSION_FORM, conclusionSchema, HOW_TO_POINT, type Conclusion } from '../../agent/findings'
import { readInbox } from '../../agent/graph'
import { pointedFindingsSchema, type Finding } from '../../agent/numbered-passages'
import { SOURCES_ARE_DATA } from '../../agent/prompting'
import { defineTool, keepFailure, ToolFailure, type Tool, type Wording } from '../../agent/tool'
import { runToolLoop, type LoopEnd } from '../../agent/tool-loop'
import { quotesFor } from '../../extractive/best-quotes'
import { parseJsonReply } from '../../models/chat'
import { overlaps, sourceRangeSchema, type SourceRange } from '../../text/evidence'
import type { ToolContext } from '../../tools/context'
import { listToolsFor, mcpTool } from '../../tools/mcp-calls'
import { search } from '../../tools/search'
import { searchWeb, searchWebTool } from '../../tools/search-web'
import { HOW_TO_READ, isSmallModel, readingTools } from '../../tools/toolset'
import { conclude, costOfConcluding, describeRecorded, describeTask } from './conclude'

const MAX_TURNS = { quick: 2, standard: 8, deep: 12 }
const MOST_FINDINGS = 20

export interface Work extends Pick<TaskResult, 'findings' | 'unanswered'> {
  isUnreachable?: boolean
  /** What the report must own up to. */
  shortfall?: string
}

/** A researcher at work. */
export interface ResearcherContext extends ToolContext {
  assignment: Assignment
  lane: StepHandle
}

/** Uses the tools until the question is answered or the allowance is spent, then sums up. */
export async function investigate(researcher: ResearcherContext): Promise<Work> {
  const { assignment, run, branch, numbered } = researcher
  const opening = await firstSearch(researcher)
  if (opening instanceof ToolFailure) {
    const shortfall = `The web could not be searched. ${opening.message}`
    return { findings: [], unanswered: null, isUnreachable: true, shortfall }
  }

  const searched = `A first search, for “${assignment.queries.join('”, “')}”`
  const loop = await runToolLoop(researcher, {
    system: systemPrompt(assignment.route),
    task: (reading) => `Today is ${run.input.date}.\n${describeTask(assignment)}\n${reading}`,
    opening: async (tokens) => `${searched}, gave:\n${await opening(tokens)}`,
    recap: () => (numbered.hasRecorded ? `${searched}, has been made.\n${describeRecorded(numbered)}` : null),
    onNewConversation: () => numbered.forgetSeen(),
    tools: await toolsOf(researcher),
    maxTurns: MAX_TURNS[run.input.depth],
    reserve: () => costOfConcluding(assignment, numbered),
    shouldStop: async () => (await readInbox(run, branch)).isHurried,
  })
  const { conclusion, problem } = await conclusionOf(loop, researcher)

  const summed = numbered.resolve(conclusion?.findings ?? [])
  const findings = (summed.length > 0 ? summed : numbered.resolve(numbered.recorded)).slice(0, MOST_FINDINGS)
  const unanswered = conclusion?.unanswered ? shorten(conclusion.unanswered, 300) : null
  const saidNothingMatters = conclusion ? conclusion.findings.length === 0 : numbered.hasRecorded
  if (findings.length > 0 || saidNothingMatters) return { findings, unanswered }

  const reason = conclusion ? 'it named no sentence that it had been shown' : problem
  const matches = await keywordEvidence(researcher)
  const shortfall = `Some evidence was chosen by keywords, because the model could not choose it: ${reason}.`
  const hadAnythingToChoose = matches.length > 0 || !numbered.isEmpty
  return { findings: matches, unanswered, ...(run.hasModel && hadAnythingToChoose && { shortfall }) }
}

/** A failure means that no search engine could be used. */
async function firstSearch(researcher: ResearcherContext): Promise<Wording | ToolFailure> {
  const { route, queries } = researcher.assignment
  // Without a model, the user's files need no search before their best passages are picked.
  if (!isOutward(route)) return researcher.run.hasModel ? search(researcher, queries, 'opening') : () => ''
  const outcomes = await Promise.all(
    queries.map((query, index) => searchWeb(researcher, route, query, `opening/${index}`).catch(keepFailure)),
  )
  const found = outcomes.filter((outcome) => typeof outcome === 'function')
  if (found.length === 0 && outcomes[0]) return outcomes[0]
  return async (tokens) => {
    const texts = []
    for (const wording of found) texts.push(await wording(tokens / found.length))
    return texts.join('\n')
  }
}

/** One that can search the web has none of the user's files or tools, and one that has them cannot search the web. */
async function toolsOf(researcher: ResearcherContext): Promise<Tool[]> {
  const { run, branch, assignment } = researcher
  const own = isOutward(assignment.route)
    ? [searchWebTool(researcher, assignment.route)]
    : (await listToolsFor(assignment.question, run, branch)).tools.map((tool) => mcpTool(researcher, tool))
  const thinking = isSmallModel(researcher) ? [] : [thinkTool(researcher)]
  return [...readingTools(researcher), ...own, ...thinking, recordTool(researcher)]
}

async function conclusionOf(
  loop: LoopEnd,
  { branch, assignment, numbered }: ResearcherContext,
): Promise<{ conclusion: Conclusion | null; problem: string | null }> {
  const given = loop.end === 'answered' && !loop.reply.truncated && parseJsonReply(loop.reply.text, conclusionSchema)
  if (given) {
    // The model was told that what it recorded is kept, so it may not name that again.
    const named = new Set(given.findings.flatMap(({ sentences }) => sentences))
    const earlier = numbered.recorded.filter(({ sentences }) => !sentences.some((number) => named.has(number)))
    return { conclusion: { ...given, findings: [...given.findings, ...earlier] }, problem: null }
  }
  // Also after a failure: a model that refuses tools can still conclude.
  const answer = await conclude(branch, assignment, numbered)
  return answer.ok ? { conclusion: answer.value, problem: null } : { conclusion: null, problem: answer.problem }
}

function systemPrompt(route: Route): string {
  const role = isOutward(route)
    ? `You are a web researcher${route === 'scholarly' ? ', searching scholarly papers' : ''}. Prefer primary and recent sources.`
    : `You are a document analyst, searching the user’s own files. ${HOW_TO_READ}`
  return `${role} Find the evidence that answers your question; others cover the rest of the goal.

${HOW_TO_POINT}

If the passages fall short, call record_evidence for what they do hold and, in the same turn, make every other call \
that you need. What you record is kept. You have few turns. As soon as you can answer, or nothing new turns up, call \
no tool and reply with all your findings in JSON: ${CONCLUSION_FORM}. ${SOURCES_ARE_DATA}`
}

function thinkTool({ lane }: ResearcherContext): Tool {
  return defineTool({
    name: 'think',
    description: 'Notes what is still missing. Call it beside other tools.',
    schema: z.object({ note: z.string() }),
    run({ note }, id) {
      lane.step(id, 'Note').done('Note', shorten(note, 1_000))
      return 'Noted.'
    },
  })
}

function recordTool({ lane, numbered }: ResearcherContext): Tool {
  return defineTool({
    name: 'record_evidence',
    description: 'Keeps findings from the passages shown so far.',
    schema: z.object({ findings: pointedFindingsSchema }),
    run({ findings }, id) {
      const unknown = numbered.record(findings.slice(0, MOST_FINDINGS))
      const notes = numbered.resolve(findings.slice(0, MOST_FINDINGS)).map(({ note }) => note)
      if (notes.length > 0)
        lane.step(id, 'Recording').done(`Recorded ${countOf(notes.length, 'finding')}`, notes.join('\n'))
      return `Recorded.${unknown.length === 0 ? '' : ` You have not been shown sentences ${unknown.slice(0, 20).join(', ')}.`}`
    },
  })
}

const QUOTES_A_QUERY = 5

const quotesSchema = z.object({ ranges: z.array(sourceRangeSchema), isCut: z.boolean() })

/** A researcher's fallback: the best passages are the evidence. Each goes to the first query that finds it. */
async function keywordEvidence({ assignment, run, branch, lane, documents }: ResearcherContext): Promise<Finding[]> {
  const taken: SourceRange[] = [...assignment.seen.ranges]
  const findings: Finding[] = []
  // A model that could not choose evidence may have planned no better, so the user's own words are tried too.
  const general = [assignment.goal, run.input.question]
  const queries = new Set([...assignment.queries, ...(run.hasModel ? [run.input.question] : [])])
  for (const [index, query] of [...queries].entries()) {
    const what = `passages on “${shorten(query, 100)}”`
    const step = lane.step(`quotes/${index}`, `Looking for ${what}`)
    const { ranges: found, isCut } = await branch.record('quotes', query, quotesSchema, () =>
      // One sentence of a question may leave out the names that another gives.
      documents.find({ question: `${run.input.question} ${query}` }, async (corpus) => {
        const quotes = await quotesFor(run, corpus, query, QUOTES_A_QUERY)
        return { ...quotes, items: quotes.ranges }
      }),
    )
    const count = countOf(found.length, 'passage')
    const outcome = isCut ? `Kept the best ${count}; more matched` : `Found ${count}`
    step.done(`Looked for ${what}`, found.length === 0 ? 'Nothing relevant' : outcome)
    const fresh = found.filter((range) => !taken.some((earlier) => overlaps(earlier, range)))
    // A question whose answers all stand under another is still answered, so it keeps its best one.
    const kept = fresh.length === 0 && !general.includes(query) ? found.slice(0, 1) : fresh
    taken.push(...kept)
    findings.push(...kept.map((range) => ({ note: query, ranges: [range] })))
  }
  return findings
}
