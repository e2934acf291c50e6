// Which of the library's files a run waits for, while the rest are indexed behind it.
import type { Identity } from '../documents/identity/content'
import { asksAboutEveryDocument } from '../text/questions'
import type { CataloguedFile } from './catalogue'
import { documentsNamedIn } from './search/documents-meant'

/** What an unread file's first page says of it. */
export interface FirstPage extends Identity {
  /** The page's text, where no author was recognised on it. */
  opening: string
}

/** Picks the files that a caller cannot do without, or null for all. An unread file has what its first page says. */
export type Need = (files: CataloguedFile[]) => CataloguedFile[] | null

/** A smaller file is read about as soon as it is identified, and so is always waited for. */
export const LARGE_FILE_BYTES = 100_000

/** A question with one of these words may be about more documents than it names, so it waits for them all. */
const MAY_MEAN_OTHERS =
  /\b(?:others|else|elsewhere|anywhere|rest|peers|competitors|rivals|mention\w*|(?:other|which|what|many|any|each|every) (?:compan|firm|filing|document|file|report|paper|source)\w*|filings|documents|files|papers|folder|library)\b/i

/** The files that the questions name, if each of them names some. */
export function needOf(questions: string[]): Need {
  return (files) => {
    const large = files.filter(({ size }) => size >= LARGE_FILE_BYTES)
    const lists = questions.map((question) =>
      asksAboutEveryDocument(question) || MAY_MEAN_OTHERS.test(question) ? [] : documentsNamedIn(question, large),
    )
    return lists.some((named) => named.length === 0) ? null : lists.flat()
  }
}
