import { picturesIn, type ChatRequest, type Picture } from './chat'

const ASCII_CHARACTERS_PER_TOKEN = 3.6
const TOKENS_PER_MESSAGE = 8
const LEAST_PICTURE_TOKENS = 1_200

/** Errs high, without a tokenizer: each server has its own. Anything but ASCII counts as a token a character. */
export function estimateTokens(text: string): number {
  const others = text.length - text.replace(/[^ -~\n]+/g, '').length
  return Math.ceil((text.length - others) / ASCII_CHARACTERS_PER_TOKEN + others)
}

export function estimateInputTokens({ messages, tools, json }: Omit<ChatRequest, 'maxOutputTokens'>): number {
  const schemas = tools || json ? estimateTokens(JSON.stringify([tools, json])) : 0
  const pictures = picturesIn(messages).reduce((sum, picture) => sum + tokensOfPicture(picture), 0)
  return messages.reduce((sum, message) => {
    if (message.role !== 'assistant') return sum + TOKENS_PER_MESSAGE + estimateTokens(message.text)
    const visible = estimateTokens(message.text + JSON.stringify(message.toolCalls))
    return sum + TOKENS_PER_MESSAGE + Math.max(visible, message.echo?.tokens ?? 0)
  }, schemas + pictures)
}

/** Claude's rate, a token for each square of 28 pixels, is the highest published. Others charge as much for a small one. */
function tokensOfPicture({ width, height }: Picture): number {
  return Math.max(LEAST_PICTURE_TOKENS, Math.ceil(width / 28) * Math.ceil(height / 28))
}

/** As many of the first items as fit. */
export function takeWithin<Item>(items: Item[], tokens: number, textOf: (item: Item) => string): Item[] {
  let left = tokens
  const overflow = items.findIndex((item) => (left -= estimateTokens(textOf(item))) < 0)
  return overflow === -1 ? items : items.slice(0, overflow)
}

/** Splits items, in order, into groups that each fit. An item too long for any group stands alone. */
export function groupWithin<Item>(
  items: Item[],
  tokens: number,
  most: number,
  textOf: (group: Item[]) => string,
): Item[][] {
  const groups: Item[][] = []
  for (const item of items) {
    const last = groups.at(-1)
    if (last && last.length < most && estimateTokens(textOf([...last, item])) <= tokens) last.push(item)
    else groups.push([item])
  }
  return groups
}
