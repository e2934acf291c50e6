// Which of the library's files a run waits for, while the rest are indexed behind it.
import type { Identity } from '../documents/identity/content'
import { asksAboutEveryDocument } from '../text/questions'
import type { CataloguedFile } from './catalogue'
import { documentsNamedIn, isNamedForTheTime } from './search/documents-meant'

/** What an unread file's first page says of it. */
export interface FirstPage extends Identity {
  /** The page's text, where no author was recognised on it. */
  opening: string
}

export interface Need {
  /** The files that the caller cannot do without, or null for all. An unread file has what its first page says. */
  pick(files: CataloguedFile[]): CataloguedFile[] | null
  /** The first page of a file for which this is false is looked at only if nothing is picked without it. */
  isLikely(name: string): boolean
}

/** A smaller file is read about as soon as it is identified, and so is always waited for. */
export const LARGE_FILE_BYTES = 100_000

/** A question with one of these words may be about more documents than it names, so it waits for them all. */
const MAY_MEAN_OTHERS =
  /\b(?:others|else|elsewhere|anywhere|rest|peers|competitors|rivals|mention\w*|(?:other|which|what|many|any|each|every) (?:compan|firm|filing|document|file|report|paper|source)\w*|filings|documents|files|papers|folder|library)\b/i

/** The files that the questions name, if each of them names some. Undefined where they may be about any. */
export function needOf(questions: string[]): Need | undefined {
  if (questions.some((one) => asksAboutEveryDocument(one) || MAY_MEAN_OTHERS.test(one))) return undefined
  return {
    pick(files) {
      const large = files.filter(({ size }) => size >= LARGE_FILE_BYTES)
      const lists = questions.map((question) => documentsNamedIn(question, large))
      return lists.some((named) => named.length === 0) ? null : lists.flat()
    },
    isLikely: (name) => questions.some((question) => isNamedForTheTime(name, question)),
  }
}
