import { MOST_TOOL_CALLS } from '@shared/ask/kind'
import { fromData } from '@shared/format/escaping'
import { countOf, shorten } from '@shared/format/words'
import type { RunContext } from '../../agent/context'
import { excerptsOf } from '../../agent/evidence-prompt'
import {
  clip,
  HOW_TO_CHART,
  SOURCES_ARE_DATA,
  standingInstructions,
  tag,
  withoutOpenMarker,
} from '../../agent/prompting'
import { leftInAll, NO_SPEND } from '../../agent/spend'
import type { Tool } from '../../agent/tool'
import { answerOf, runToolLoop } from '../../agent/tool-loop'
import { compose } from '../../claims/draft/compose'
import { publish } from '../../claims/draft/manuscript'
import type { Excerpt } from '../../text/evidence'
import { createToolContext, type ToolContext } from '../../tools/context'
import { describeLeftOut } from '../../tools/documents'
import { listTools, mcpTool } from '../../tools/mcp-calls'
import { readWhole } from '../../tools/read-whole'
import { followUpWebTools } from '../../tools/search-web'
import { HOW_TO_READ, readingTools } from '../../tools/toolset'
import { describeConversation, premisesOf } from './memory'
import type { AskState, AskUpdate } from './state'

/** The rest of the cap is kept for the claim check. */
const CAP_SHARE = 0.85
/** Of the allowance, for a last call without tools and for the claim check. */
const RESERVED_SHARE = 0.2

const RULES = `Answer first, and briefly, in the user's language, in Markdown with no title, links or list of sources.
- Each sentence of a source is numbered like [E912]. End each sentence of fact with the numbers that state it, like this \
[E912][E913]. State no fact that they lack. Your earlier answers are not sources.
- End a sentence of reasoning, advice or conversation with [A], as also one that says what you could not find.
- Give each figure the scale of its table. For one that you work out, cite its inputs: "Costs fell by 35% [E912]."
${HOW_TO_CHART}

${SOURCES_ARE_DATA}`

const WITH_TOOLS = `You answer questions about the user's sources. Answer as soon as the passages that you have are enough. \
Until then use the tools, several at once where you can, and at most ${MOST_TOOL_CALLS} times in all. ${HOW_TO_READ} \
Use calculate for any arithmetic.

${RULES}`

const WITHOUT_TOOLS = `You answer a question from what has been found so far, and say what is still unknown.

${RULES}`

/** The model reads with its tools, and answers. One that runs out of calls, or cannot use tools, is asked without them. */
export async function agent(state: AskState, run: RunContext): Promise<AskUpdate> {
  const { question, date } = run.input
  const allowance = leftInAll(run.limits, state)
  const branch = run.branch('agent', { agent: 'writer', allowance, capShare: CAP_SHARE })
  const steps = run.branch('tool', { agent: 'analyst', allowance: NO_SPEND })
  const context = createToolContext({
    run,
    branch,
    question,
    step: (name, label) => steps.step(name, label),
    labelOf: (number) => `[E${number}] `,
  })
  const { numbered, documents, calculations } = context
  const earlier = describeConversation(run, state.memory, branch)
  const task = (reading: string): string =>
    [
      `Today is ${date}.`,
      ...standingInstructions(run.input.instructions, branch),
      earlier,
      reading,
      state.unread > 0 && describeLeftOut(state.unread),
      tag('question', clip(question, branch.contextTokens / 10)),
    ]
      .filter(Boolean)
      .join('\n')
  const onText = showingDraft(context, premisesOf(run, state.memory))

  const loop = await runToolLoop(context, {
    system: WITH_TOOLS,
    task,
    opening: (tokens) => {
      if (state.whole) return readWhole(context, state.whole, question, 'whole')(tokens)
      const passages = state.opening.map((place) => documents.corpus.passageAt(place))
      return numbered.show(passages, Math.min(tokens, branch.contextTokens / 8)).text
    },
    tools: await toolsOf(context),
    maxTurns: MOST_TOOL_CALLS + 1,
    maxCalls: MOST_TOOL_CALLS,
    reserve: () => allowance.tokens * RESERVED_SHARE,
    onText,
  })
  const reply = await answerOf(branch, WITHOUT_TOOLS, task, loop, onText)

  const made = loop.exchanges.map(({ call, failure }) => ({
    tool: call.name,
    input: shorten(fromData(call.arguments), 1_000),
    failure,
  }))
  const isCut = loop.end === 'capped' && made.length > 0
  const update = {
    toolCalls: made.map(({ failure, ...call }) => ({ ...call, ok: failure === null })),
    errors: made.flatMap(({ failure, ...call }) =>
      failure ? { ...call, kind: failure.kind, message: failure.message } : [],
    ),
    shortfalls: [
      ...context.shortfalls,
      ...(isCut
        ? [`This turn was stopped after ${countOf(made.length, 'tool call')}, so the answer may be incomplete.`]
        : []),
    ],
    extents: documents.extents(),
    spent: branch.spent(),
  }
  if (reply?.ok && reply.text.trim() !== '') {
    const { text, model, truncated } = reply
    const answer = { text, model, truncated, evidence: numbered.sentences, calculations }
    return { ...update, answer, exit: isCut ? 'tool-limit' : 'answered' }
  }
  const reason = reply?.ok ? 'its reply was empty' : (reply?.reason ?? 'there is none')
  const shortfalls = [...update.shortfalls, `The model could not answer: ${reason}.`]
  return { ...update, shortfalls, exit: isCut ? 'tool-limit' : 'model-failed' }
}

async function toolsOf(context: ToolContext): Promise<Tool[]> {
  const { tools } = await listTools(context.run)
  return [...readingTools(context), ...followUpWebTools(context), ...tools.map((tool) => mcpTool(context, tool))]
}

/** Shows the answer as it arrives. */
function showingDraft({ run, numbered }: ToolContext, premises: string[]): (text: string) => void {
  const excerpts: Excerpt[] = []
  return (text) =>
    run.showDraft(() => {
      if (text !== '') excerpts.push(...excerptsOf(numbered.sentences.slice(excerpts.length), run.corpus()))
      return publish(compose(withoutOpenMarker(text), excerpts, premises))
    })
}
