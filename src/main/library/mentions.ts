/** Not the @ of an e-mail address. */
const AT = /(?<![\p{L}\p{N}/])@["“]?/gu
const FIRST_WORD = /^[\p{L}\p{N}_-]{2,}/u

interface Mentions {
  /** Those of the names that are mentioned. */
  names: string[]
  /** The question without its mentions. */
  rest: string
}

export function mayMention(question: string): boolean {
  return question.search(AT) >= 0
}

/**
 * Finds each `@` that is followed by a file's path or name, with or without its extension, by a subfolder, or by a word
 * that starts files' names. Any other `@` is ordinary text. `names` are paths within the folder.
 */
export function mentionsIn(question: string, names: string[]): Mentions {
  const mentioned = new Set<string>()
  let rest = question.normalize()
  for (const { 0: at, index } of [...rest.matchAll(AT)].toReversed()) {
    const after = rest.slice(index + at.length)
    const typed = after.toLowerCase()
    const lengths = names.map((name) => lengthMentioned(typed, name.normalize().toLowerCase()))
    const longest = lengths.reduce((most, length) => Math.max(most, length), 0)
    for (const [place, name] of names.entries()) if (longest > 0 && lengths[place] === longest) mentioned.add(name)
    if (longest > 0) rest = rest.slice(0, index) + after.slice(longest).replace(/^["”/]/, '')
  }
  return { names: names.filter((name) => mentioned.has(name)), rest }
}

/** How much of the start of `typed` refers to the file. */
function lengthMentioned(typed: string, path: string): number {
  const parts = path.split('/')
  const file = parts.at(-1) ?? ''
  const word = FIRST_WORD.exec(typed)?.[0] ?? ''
  const forms = [
    ...[path, file].flatMap((name) => [name, name.replace(/\.\w+$/, '')]),
    ...parts.map((_, depth) => parts.slice(0, depth).join('/')),
    file.startsWith(word) && !/^\p{L}/u.test(file.slice(word.length)) ? word : '',
  ]
  const isWhole = (form: string): boolean => typed.startsWith(form) && !/^[\p{L}\p{N}_]/u.test(typed.slice(form.length))
  return Math.max(0, ...forms.filter(isWhole).map(({ length }) => length))
}
