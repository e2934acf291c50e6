import { z } from 'zod'
import { shorten } from '@shared/format/words'
import type { Branch, RunContext } from '../agent/context'
import { NumberedPassages } from '../agent/numbered-passages'
import type { CorpusDocument } from '../library/corpus'
import type { Source } from '../store/runs/sources'
import type { SourceRange } from '../text/evidence'
import type { SearchResult } from '../web/types'
import { Documents } from './documents'

/** Leaves room in a result for the words around its passages. */
export const REMARK_TOKENS = 70

export const querySchema = z.string().trim().min(1).max(400)

/** What the tools of one agent share. */
export interface ToolContext {
  run: RunContext
  branch: Branch
  step: Branch['step']
  /** What the agent is to find out. */
  question: string
  documents: Documents
  numbered: NumberedPassages
  /** The web results that the model has been shown. Result n is at index n - 1. */
  results: SearchResult[]
  /** The addresses that a web search does not bring back. */
  visited: Set<string>
  /** The arithmetic that `calculate` has worked out. */
  calculations: string[]
  /** What the reader must be told was left undone, whatever the model says. */
  shortfalls: string[]
  /** It serves one call, so the next will not know what this one showed. */
  isSingleUse?: boolean
}

interface ContextOptions extends Pick<ToolContext, 'run' | 'branch' | 'step' | 'question'> {
  /** See `Documents`. */
  given?: Source[]
  readsOn?: boolean
  /** What a search must not bring back. */
  seen?: { addresses: string[]; ranges: SourceRange[] }
  labelOf?: (sentence: number) => string
}

export function createToolContext({ given, readsOn, seen, labelOf, ...rest }: ContextOptions): ToolContext {
  const documents = new Documents(rest.run, rest.branch, { given, readsOn, step: rest.step })
  const numbered = new NumberedPassages((id) => documents.corpus.documentOf(id), seen?.ranges, labelOf)
  return {
    ...rest,
    documents,
    numbered,
    results: [],
    visited: new Set(seen?.addresses),
    calculations: [],
    shortfalls: [],
  }
}

/** What a person would call it: "3M 2018" where it has an owner and a period, and otherwise its title. */
export function shortNameOf({ title, authors, period }: CorpusDocument): string {
  const when = period?.replace(/^fiscal /, '')
  return shorten(when && authors.length === 1 ? `${authors[0]} ${when}` : title, 70)
}

export function quoted(texts: string[]): string {
  return texts.map((text) => `“${shorten(text, 100)}”`).join(', ')
}
