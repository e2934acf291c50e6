import type { Seo } from '@shared/article/kind'
import type { ExportOptions } from '@shared/contract/export'
import type { Name } from '@shared/format/names'
import type { Span } from '@shared/report/schema'

/**
 * A report with every decision made that formats share: wording, order, labels and back matter. Its strings hold no
 * control character but code's and maths' line breaks and tabs. A format has only to escape them.
 */
export interface Prepared {
  title: string
  /** The lines under the title: the date and who wrote it, and how its sentences were judged. */
  masthead: string[]
  /** An article's. */
  seo?: Seo
  parts: Part[]
  /** In the order of the reference list. */
  works: Work[]
  options: ExportOptions
}

export type Part =
  | { type: 'heading'; level: 2 | 3; text: string }
  | { type: 'paragraph'; content: Inline[] }
  | { type: 'quote'; content: Inline[]; credit: Inline[] }
  | { type: 'list'; ordered: boolean; items: Inline[][] }
  /** Every row has a cell for each column. On paper its type shrinks by `scale`, so that its words stay whole. */
  | { type: 'table'; columns: Column[]; rows: Inline[][][]; scale: number }
  | { type: 'code'; text: string }
  | { type: 'math'; tex: string }
  | { type: 'passages' | 'references'; heading: string; entries: Entry[] }

interface Column {
  heading: string
  /** Of the table's width on paper. */
  share: number
  isNumeric: boolean
}

/** A line of the passages or the references, which links lead to by its `id`. */
export interface Entry {
  id: string
  number: number | null
  content: Inline[]
}

export type Inline =
  | { type: 'text'; text: string; style: Span['style']; isDoubt?: boolean }
  /** To an http or https address. */
  | { type: 'link'; text: string; url: string }
  /** To an entry. */
  | { type: 'jump'; text: string; id: string }
  /** Footnote's own remark, set more quietly than the text. */
  | { type: 'aside'; text: string }
  | { type: 'flag'; text: string; reason: string; isAccepted: boolean }
  /** The numbered citations of one sentence. */
  | { type: 'numbers'; passages: Passage[] }
  /** One author-date citation. Those of one page of one work share it. */
  | { type: 'label'; text: string; id: string; passages: Passage[] }

export interface Passage {
  id: string
  /** The same as in the window. */
  number: number
  work: Work
  /** "Roe, 2024, p. 3". */
  label: string
  /** In quotation marks. Null where quotes are left out. */
  quote: string | null
}

/** A cited source. */
export interface Work {
  id: string
  /** "Roe & Doe, 2020a". No two works have the same. */
  label: string
  /** As the reference list gives it: "2020a", "n.d.". */
  year: string
  title: string
  authors: Name[]
  published: string | null
  doi: string | null
  url: string | null
  /** A file's path within its folder. Its full path is private. */
  file: string | null
  isSnippet: boolean
  isToolResult: boolean
  citationKey: string | null
  /** "Retracted in 2022". */
  retraction: string | null
}
