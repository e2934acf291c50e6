import type { Document } from '../types'
import type { DraftBlock } from '../reader'

export type Identity = Pick<Document, 'title' | 'authors' | 'kind' | 'period' | 'published' | 'doi'>

/** A document as the rules for identity see it. */
export interface Content {
  /** What its reader took for the title. */
  title: string | null
  /** The text of every paragraph, heading and cell, in order. */
  lines: string[]
  /** The blocks of its first page, or about as many. */
  firstPage: DraftBlock[]
  /** The lines of that page, without running heads. */
  opening: string[]
  text: string
}

/** "3M Company: Annual report (10-K), fiscal 2022", for a document whose printed title would fit many others. */
export function composeTitle(organisation: string | null | undefined, kind: string, when?: string | null): string {
  return `${organisation ? `${organisation}: ` : ''}${kind}${when ? `, ${when}` : ''}`
}
