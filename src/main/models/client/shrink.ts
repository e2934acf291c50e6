import type { ChatMessage, ChatRequest } from '../chat'
import { estimateInputTokens, estimateTokens, takeWithin } from '../tokens'

const GAP = '[…]'
/** No message is cut shorter than this, since nothing useful would be left. */
const SHORTEST_MESSAGE_TOKENS = 60

/**
 * The request within `contextTokens`, reply included, or null if even its instructions do not fit. The output
 * allowance gives way first, down to a quarter of the context; then the longest messages lose their middles.
 * A conversation that the model has already replied in is never cut, since providers refuse edited history.
 */
export function fitRequest(request: ChatRequest, contextTokens: number): ChatRequest | null {
  const inputTokens = estimateInputTokens(request)
  const leastOutput = Math.floor(contextTokens / 4)
  const maxOutputTokens = Math.min(request.maxOutputTokens, Math.max(leastOutput, contextTokens - inputTokens))
  const excess = inputTokens + maxOutputTokens - contextTokens
  if (excess <= 0) return { ...request, maxOutputTokens }
  if (request.messages.some(({ role }) => role === 'assistant')) return null

  const sizes = request.messages.map((message) => (message.role === 'system' ? 0 : estimateTokens(message.text)))
  const ceiling = ceilingFor(sizes, excess)
  if (ceiling < SHORTEST_MESSAGE_TOKENS) return null
  const messages = request.messages.map((message, index): ChatMessage =>
    (sizes[index] ?? 0) > ceiling ? { ...message, text: withoutMiddle(message.text, ceiling) } : message,
  )
  return { ...request, messages, maxOutputTokens }
}

/** The largest size limit that, applied to each of `sizes`, saves `excess` in total. */
function ceilingFor(sizes: number[], excess: number): number {
  const longestFirst = sizes.toSorted((a, b) => b - a)
  let sum = 0
  for (const [index, size] of longestFirst.entries()) {
    sum += size
    const ceiling = Math.floor((sum - excess) / (index + 1))
    if (ceiling >= (longestFirst[index + 1] ?? 0)) return ceiling
  }
  return 0
}

/** Whole lines where it can: a line is a passage or a piece of evidence, with the number that the model cites. */
function withoutMiddle(text: string, tokens: number): string {
  const room = tokens - estimateTokens(`\n${GAP}\n`) - 2
  const lines = text.split('\n')
  const tail = linesWithin(lines.toReversed(), room / 3).toReversed()
  const headRoom = room - estimateTokens(tail.join('\n'))
  const rest = lines.slice(0, lines.length - tail.length)
  const head = linesWithin(rest, headRoom)
  const unused = headRoom - estimateTokens(`${head.join('\n')}\n`)
  const opening = unused > headRoom / 2 ? [startOf(rest[head.length] ?? '', unused)] : []
  return [...head, ...opening, GAP, ...tail].join('\n')
}

function linesWithin(lines: string[], tokens: number): string[] {
  return takeWithin(lines, tokens, (line) => `${line}\n`)
}

function startOf(line: string, tokens: number): string {
  const needed = estimateTokens(line)
  if (needed <= tokens) return line.toWellFormed()
  return startOf(line.slice(0, Math.floor((line.length * tokens) / needed)), tokens)
}
