import { basename, extname } from 'node:path'
import type { BibliographyEntry, LibraryFile } from '@shared/contract/library'
import type { Database } from '../store/database'
import { describeFiles, type DescribedFile } from '../store/folder-files'
import { bibliographyOfFolder, listCorrections } from '../store/library/details'

/** A shorter title, such as "Introduction", may belong to many works. */
const SHORTEST_TELLING_TITLE = 16

export interface CataloguedFile {
  file: LibraryFile
  /** Its details come from a correction or an entry, and are not just those of its snapshot. */
  isDescribed: boolean
}

/** The folder's files with their details: the user's corrections, else their `.bib` entry's, else the document's own. */
export async function catalogueOf(db: Database, folder: string): Promise<CataloguedFile[]> {
  const corrections = listCorrections(db)
  const byPath = new Map(corrections.map(({ path, details }) => [path, details]))
  const bySnapshot = new Map(corrections.map(({ snapshotId, details }) => [snapshotId, details]))
  const entryFor = entryFinder(bibliographyOfFolder(db, folder))

  return (await describeFiles(db, folder)).map((file) => {
    const corrected = byPath.get(file.path) ?? (file.snapshotId === null ? undefined : bySnapshot.get(file.snapshotId))
    const entry = file.state === 'read' ? (entryFor({ ...file, ...corrected }) ?? entryFor(file)) : undefined
    const details = corrected ?? (entry && detailsFrom(entry, file))
    return {
      file: { ...file, ...details, citationKey: entry?.key ?? null, isCorrected: corrected !== undefined },
      isDescribed: details !== undefined,
    }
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

/** By the surest sign first: the entry names the file, has its DOI, has its name as the key, or has its title. */
function entryFinder(entries: BibliographyEntry[]): (file: DescribedFile) => BibliographyEntry | undefined {
  if (entries.length === 0) return () => undefined
  const bySign = new Map<string, BibliographyEntry | undefined>()
  for (const entry of entries) {
    for (const sign of signsOf(entry.files, entry.doi, entry.key, entry.title)) {
      // Every paper that a reference manager exports may be "Full Text.pdf". One work in two files is no such clash.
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
