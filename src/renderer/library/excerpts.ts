import type { LibraryFile, LibraryHit } from '@shared/contract/library'
import type { Excerpt } from '../source/source-store'
import { titleOf } from './files/arrange'

export function excerptOfHit(hit: LibraryHit, file: LibraryFile | undefined): Excerpt {
  const { authors = [], published = null, doi = null, citationKey = null } = file ?? {}
  return { ...hit, isSnippet: false, authors, published, doi, citationKey }
}

export function excerptOfFile(file: LibraryFile, snapshotId: string): Excerpt {
  const nowhere = { start: 0, end: 0, page: null, locator: null }
  return { ...file, ...nowhere, snapshotId, source: file.path, title: titleOf(file), isSnippet: false }
}
