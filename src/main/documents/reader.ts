import { joinCells } from '@shared/document/cells'
import type { Box, TextBlock } from '@shared/document/snapshot'
import type { UnplacedAnnotation } from './annotations'
import { cleanLine } from './clean-text'
import type { HiddenContent } from './hidden'
import type { Document, ParseFailure } from './types'

export interface ReaderInput {
  bytes: Uint8Array
  name: string
  password: string | null
  /** The names of the hidden parts to read all the same. */
  included?: readonly string[]
  /** Tesseract's code for the language of its scans and pictures, such as `deu`. By default English. */
  ocrLanguage?: string
  /** The user chose that language for this very file, so no other is tried. */
  isOcrLanguageFixed?: boolean
  /** The encoding that the user chose for its text, as a WHATWG label. */
  encoding?: string
  /** It was fetched from a site, and not saved by the user, so only a page's main text is read. */
  isFetched?: boolean
  /** Only so many pages of a PDF are read, and none by OCR. */
  firstPages?: number
  /** It is a text to be audited, whose settings are none of its claims. */
  isManuscript?: boolean
  /** A reader that can take long calls this at each step, which puts off the deadline. */
  onProgress?: () => void
}

/** A block before it has a place in the document's text. */
export interface DraftBlock {
  kind: TextBlock['kind']
  text: string
  /** Its words as they were read, where any of them make a span. */
  runs?: Run[]
  /** The id of the footnote or endnote that it is part of. */
  note?: string
  level?: number
  /** A row's. Null stands for a cell that the one to its left spans. */
  cells?: (string | null)[]
  /** A row that starts a table, though it may follow another's last. */
  opensTable?: boolean
  /** The 1-based physical page, in a format that has pages. */
  page?: number
  box?: Box
  /** How it is set on a page. Distinct type differs from the body's in font, size or case. */
  type?: { size: number; font: string; isLarge: boolean; isDistinct: boolean; firstLine: string }
  /** Its markup or style calls it a caption. */
  isCaption?: boolean
  /** Of a paragraph that a page break cuts: what joins it to its rest, which is the next block. */
  joint?: ' ' | ''
  /** Whose words they are, if not the author's. It is part of their passages' context. */
  attribution?: string
  /** In a spreadsheet: its sheet's name, and the number that the row has there. */
  sheet?: string
  row?: number
  /** In subtitles: when the words from each offset of its text on are spoken. */
  times?: { offset: number; seconds: number }[]
  /** It stands for a picture, and is replaced by any text that OCR finds there. */
  picture?: EmbeddedPicture
}

export interface EmbeddedPicture {
  load: () => Uint8Array
  /** The part that cropping leaves. */
  shown?: Box
}

export interface Bookmark {
  level: number
  title: string
  page: number
}

export type Credits = Pick<Document, 'authors' | 'published' | 'doi'>

/** A record in a file's metadata. It may describe a template, a picture or whoever saved the file. */
export interface FileProperties {
  authors: string[]
  title?: string
  doi?: string | null
  published?: string | null
  /** When the file was made. */
  created?: string | null
}

/** A line as it is set. The lines of one list of authors share their size and font. */
export interface PrintedLine {
  text: string
  size?: number
  font?: string
}

/** What a reader finds. Cleaning, offsets, reference lists and passages are the same for every format. */
export interface Draft {
  ok: true
  /** Set by a reader that serves several formats. */
  format?: string
  title: string | null
  blocks: DraftBlock[]
  pageCount?: number
  bookmarks?: Bookmark[]
  /** A slide's title says nothing of the next slide, as a heading does of the next page. */
  pagesStandAlone?: boolean
  /** What could not be read, or may have been misread. */
  warning?: string
  /** Its warning is of nothing that a claim could rest on unread, so the source is not partial. */
  isWhole?: boolean
  /** What the format states on purpose, as a web page's tags or a message's headers do. */
  credits?: Credits
  /** Believed only as far as the text bears them out. The most likely first. */
  properties?: FileProperties[]
  /** The lines that follow the title, in a format whose paragraphs are only inferred. */
  underTitle?: PrintedLine[]
  entries?: Document['entries']
  scans?: Document['scans']
  /** A reader's own highlights and notes, and the words of the pages that they are on. */
  highlights?: { annotations: UnplacedAnnotation[]; words: Document['scans'] }
}

/** Reads a file that lies inside another. */
export type ReadEnclosed = (name: string, bytes: Uint8Array) => Promise<Draft | ParseFailure>

export type Reader = (
  input: ReaderInput,
  hidden: HiddenContent,
  readEnclosed: ReadEnclosed,
) => Draft | ParseFailure | Promise<Draft | ParseFailure>

export function failure(cause: ParseFailure['cause'], reason: string): ParseFailure {
  return { ok: false, cause, reason }
}

export function rowBlock(cells: readonly (string | null)[], isHeader: boolean = false): DraftBlock {
  const cleaned = cells.map((cell) => cell && cleanLine(cell))
  return { kind: isHeader ? 'header-row' : 'row', text: joinCells(cleaned.map((cell) => cell ?? '')), cells: cleaned }
}

/** A stretch of a paragraph or a row with one formatting. */
export interface Run {
  text: string
  isRaised?: boolean
  isStruck?: boolean
  /** A line ends here, within the paragraph. */
  isBreak?: boolean
  role?: 'strong' | 'emphasis' | 'code' | 'image' | 'comment'
  link?: string
  /** It refers to a note, and has no text: the mark would join the word or figure before it. */
  mark?: { label: string; note?: string }
}
