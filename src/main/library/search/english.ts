import { seemForeign } from '../../text/stop-words'

/** A borrowed name or a Greek symbol leaves a text English. */
const MOST_FOREIGN_WORDS = 0.15
const SHORTEST_RUNNING_TEXT = 25

/** Whether an English model can read it. A few plain words that show no language count as English. */
export function mayBeEnglish(text: string): boolean {
  const words = text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? []
  // Names have capitals. Scripts without case have none, and may have no spaces either, so they go by their letters.
  const common = words.filter((word) => /^\p{Ll}{2}/u.test(word))
  const accented = common.filter((word) => /\P{ASCII}/u.test(word))
  const otherScripts = text.match(/(?!\p{Script=Latin})\p{L}/gu)?.length ?? 0
  if (accented.length > words.length * MOST_FOREIGN_WORDS) return false
  if (otherScripts > words.join('').length * MOST_FOREIGN_WORDS) return false
  const isRunningText = common.length >= SHORTEST_RUNNING_TEXT && /\p{Ll}[.?!](?:\s|$)/u.test(text)
  // "IL" in "IL-6" is no Italian article.
  const spoken = words.filter((word) => !/^\p{Lu}{2}/u.test(word)).map((word) => word.toLowerCase())
  return !seemForeign(spoken, isRunningText)
}
