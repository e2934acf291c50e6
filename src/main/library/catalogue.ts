import { basename, extname } from 'node:path'
import type { BibliographyEntry, LibraryFile } from '@shared/contract/library'
import { isFile } from '@shared/report/reading'
import { withFileName } from '../documents/identity/identity'
import type { Database } from '../store/database'
import { bibliographyOfFolder } from '../store/library/bibliographies'
import { correctionsBySnapshot } from '../store/library/corrections'
import { describeFiles, type DescribedFile as StoredFile } from '../store/library/folders'
import { tagsBySnapshot } from '../store/library/tags'
import type { Source } from '../store/runs/sources'
import { NOT_YET_INDEXED, skipped } from './files/file-problems'

/** A shorter title, such as "Introduction", may belong to many works. */
const SHORTEST_TELLING_TITLE = 16

type DescribedFile = Omit<StoredFile, 'given'>

export interface CataloguedFile extends LibraryFile {
  /** Its details come from a correction, Zotero, an entry or a tag, and are not just those of its snapshot. */
  isDescribed: boolean
}

/**
 * The folder's files with their details: the user's corrections, else Zotero's or their `.bib` entry's, else the
 * document's own.
 */
export async function catalogueOf(db: Database, folder: string): Promise<CataloguedFile[]> {
  const corrections = correctionsBySnapshot(db)
  const entryFor = entryFinder(bibliographyOfFolder(db, folder))

  return (await describeFiles(db, folder)).map(({ given, ...stored }) => {
    const file = given
      ? { ...stored, ...given }
      : stored.state === 'read' && isFile(stored.path)
        ? withFileName(stored, stored.path)
        : stored
    const corrected = corrections.get(file.snapshotId ?? '')
    const entry = file.state === 'read' && !given ? (entryFor({ ...file, ...corrected }) ?? entryFor(file)) : undefined
    const details = corrected ?? (entry && detailsFrom(entry, file))
    return {
      ...file,
      ...details,
      citationKey: given?.citationKey ?? entry?.key ?? null,
      isCorrected: corrected !== undefined,
      isDescribed: details !== undefined || given !== null,
    }
  })
}

/** Adds the user's tags in a project or, with null, in the library. */
export function withTags(db: Database, files: CataloguedFile[], projectId: string | null): CataloguedFile[] {
  const tagged = tagsBySnapshot(db, projectId)
  return files.map((file) => {
    const own = tagged.get(file.snapshotId ?? '')
    return own ? { ...file, tags: [...new Set([...(file.tags ?? []), ...own])], isDescribed: true } : file
  })
}

function detailsFrom({ title, authors, published, doi }: BibliographyEntry, file: DescribedFile): Partial<LibraryFile> {
  return {
    title: title ?? file.title,
    authors: authors.length > 0 ? authors : file.authors,
    published: published ?? file.published,
    doi: doi ?? file.doi,
  }
}

/**
 * Matches a file to an entry, by the most reliable clue first: its name in the entry, its DOI, its name as the key, its
 * title.
 */
function entryFinder(entries: BibliographyEntry[]): (file: DescribedFile) => BibliographyEntry | undefined {
  if (entries.length === 0) return () => undefined
  const bySign = new Map<string, BibliographyEntry | undefined>()
  for (const entry of entries) {
    for (const sign of signsOf(entry.files, entry.doi, entry.key, entry.title)) {
      // A clue that fits two different works, such as the name "Full Text.pdf", is dropped. One work listed twice keeps
      // it.
      const other = bySign.get(sign)
      if (!bySign.has(sign)) bySign.set(sign, entry)
      else if (other && plain(other.title ?? '') !== plain(entry.title ?? '')) bySign.set(sign, undefined)
      else if (other?.key === null) bySign.set(sign, entry)
    }
  }
  return ({ path, doi, title, format }) => {
    if (format === 'bibtex' || format === 'ris') return undefined
    const signs = signsOf([basename(path)], doi, basename(path, extname(path)), title)
    return signs.map((sign) => bySign.get(sign)).find(Boolean)
  }
}

function signsOf(files: string[], doi: string | null, key: string | null, title: string | null): string[] {
  const words = plain(title ?? '')
  return [
    ...files.map((name) => `file ${name.normalize().toLowerCase()}`),
    ...(doi ? [`doi ${doi.toLowerCase()}`] : []),
    ...(key ? [`key ${key.normalize().toLowerCase()}`] : []),
    ...(words.length >= SHORTEST_TELLING_TITLE ? [`title ${words}`] : []),
  ]
}

function plain(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
}

export function sourceOf(file: CataloguedFile): Source {
  const { path, name, state, reason, snapshotId, title, authors, kind, period, published, doi, citationKey } = file
  const source = { source: path, name, via: 'folder' } as const
  if (state === 'waiting') return { ...source, ...skipped(NOT_YET_INDEXED) }
  if (state === 'forgotten') return { ...source, state: 'skipped', reason, snapshotId: null }
  if (state === 'locked') return { ...source, state: 'unreadable', reason, snapshotId: null }
  const { container, organisations, tags } = file
  const details = file.isDescribed
    ? { title, authors, kind, period, published, doi, citationKey, container, organisations, tags }
    : undefined
  return { ...source, state, reason, snapshotId, details }
}
