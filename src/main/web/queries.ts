import { shorten } from '@shared/format/words'

/** Tavily's and Brave's limits, which are the lowest. */
const MOST_CHARACTERS = 400
const MOST_WORDS = 50

/** Engines that want every word to match find nothing if these stay in. */
const FILLER = new Set(
  `a about an and any are as at be been between by can could did do does for from has have how in into is it its not of
  on or should than that the their there these this to versus vs was were what when where which who why will with would
  latest recent paper papers study studies`.split(/\s+/),
)

/** A query within every engine's limits, or '' if it has no words. Quotes and `site:` stay, since they only narrow. */
export function tidyQuery(query: string): string {
  const words = query
    .toWellFormed()
    .split(/[\s\p{Cc}]+/u)
    // `!w`, `w!` and `\w` leave DuckDuckGo; `!w`, `:de` and `<3` change SearXNG's engines, language and timeout.
    .map((word) => word.replace(/^[!:<?\\]+|(?<!!)!+$/g, '').replace(/(?<=["'(])!+/g, ''))
    .filter((word) => word !== '')
  const tidy = shorten(words.slice(0, MOST_WORDS).join(' '), MOST_CHARACTERS).replace(/…$/, '')
  return keywordsOf(tidy, 1).length > 0 ? tidy : ''
}

/** The first `most` words that say something, in lower case, so that none is an operator. */
export function keywordsOf(query: string, most: number): string[] {
  const plain = query.toLowerCase().replace(/(?<!\S)(?:-|site:|filetype:)\S+|['’]s\b/g, ' ')
  const words = [...new Set(plain.match(/[\p{L}\p{M}\p{N}]+(?:[.-][\p{L}\p{M}\p{N}]+)*/gu))]
  const telling = words.filter((word) => !FILLER.has(word))
  return (telling.length > 0 ? telling : words).slice(0, most)
}
