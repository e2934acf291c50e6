import { hash } from 'node:crypto'
import type { DatabaseSync } from 'node:sqlite'
import { escapeText } from 'entities/escape'
import { z } from 'zod'
import type { GivenDetails } from '@shared/contract/library'
import { HIGHLIGHTED } from '@shared/contract/zotero'
import { boxSchema } from '@shared/document/snapshot'
import { shortNames } from '@shared/format/names'
import { shorten } from '@shared/format/words'
import { CHOSEN, describeItems, withoutMarkup } from './details'
import type { ZoteroAnnotation, ZoteroFile, ZoteroWork, ZoteroWriting } from './types'

const LONGEST_TITLE = 100

const LIVE = 'itemID NOT IN (SELECT itemID FROM deletedItems)'
/** What other members of a group wrote is not the user's. */
const OWN = `itemID NOT IN (SELECT itemID FROM groupItems WHERE createdByUserID !=
               (SELECT value FROM settings WHERE setting = 'account' AND key = 'userID'))`

/** The link modes 0 to 2 have a file. Only the user's own library may link to one outside Zotero's storage. */
const ITEMS = `
  SELECT * FROM (
    SELECT itemID AS id, coalesce(file.parentItemID, note.parentItemID, itemID) AS topId, key, typeName AS type,
           strftime('%Y-%m-%dT%H:%M:%SZ', dateModified) AS modifiedAt,
           iif(linkMode IN (0, 1) AND path GLOB 'storage:*' OR linkMode = 2 AND libraries.type = 'user', path, NULL) AS path,
           iif(${OWN}, note, NULL) AS note, note.title AS noteTitle
    FROM items JOIN itemTypesCombined USING (itemTypeID) JOIN libraries USING (libraryID)
    LEFT JOIN itemAttachments file USING (itemID) LEFT JOIN itemNotes note USING (itemID)
    WHERE ${LIVE})
  WHERE topId ${CHOSEN} ORDER BY id`

const itemSchema = z.object({
  id: z.int(),
  topId: z.int(),
  key: z.string().regex(/^[A-Z0-9]{8}$/),
  type: z.string(),
  modifiedAt: z.string().nullable(),
  path: z.string().nullable(),
  note: z.string().nullable(),
  noteTitle: z.string().nullable(),
})
type Item = z.infer<typeof itemSchema>

/** An external one is in the PDF itself, and is read from there. */
const ANNOTATIONS = `
  SELECT parentItemID AS fileId, key, type, coalesce(text, '') AS text, coalesce(comment, '') AS comment, color, position
  FROM itemAnnotations JOIN items USING (itemID)
  WHERE parentItemID ${CHOSEN} AND NOT isExternal AND ${LIVE} AND ${OWN} ORDER BY sortIndex`

const rectsSchema = z.array(boxSchema).catch([])
/** That of a web page or an EPUB has none of these. */
const positionSchema = z.object({
  pageIndex: z.int().nonnegative().nullable().catch(null),
  rects: rectsSchema,
  nextPageRects: rectsSchema,
})

const annotationSchema = z.object({
  fileId: z.int(),
  key: z.string(),
  type: z.int(),
  text: z.string(),
  comment: z.string(),
  color: z
    .string()
    .regex(/^#[\da-f]{6}$/i)
    .nullable()
    .catch(null),
  position: z.string(),
})

const KINDS: Record<number, ZoteroAnnotation['kind']> = { 1: 'highlight', 5: 'underline' }

/** Each of these items of `library` with its files, its abstract, and the user's notes and highlights on it. */
export function worksOf(db: DatabaseSync, library: string, ids: Set<number>): ZoteroWork[] {
  const items = itemSchema.array().parse(db.prepare(ITEMS).all(JSON.stringify([...ids])))
  const all = items.map(({ id }) => id)
  const describe = describeItems(db, all)
  const rows = annotationSchema.array().parse(db.prepare(ANNOTATIONS).all(JSON.stringify(all)))
  const annotationsByFile = Map.groupBy(rows, ({ fileId }) => fileId)

  return [...Map.groupBy(items, ({ topId }) => topId)].flatMap(([id, family]): ZoteroWork[] => {
    const top = family.find((item) => item.id === id)
    if (!top) return []
    const { details, abstract } = describe(id, top.type)
    const isWork = top.type !== 'attachment' && top.type !== 'note'
    const title = details.title ?? (top.noteTitle || 'Untitled')
    const tagsOf = (item: Item): string[] => [...new Set([...details.tags, ...describe(item.id, '').details.tags])]
    const [files, texts]: [ZoteroFile[], ZoteroWriting[]] = [[], []]

    function write(item: Item, kind: ZoteroWriting['kind'], own: GivenDetails, body: string | null): void {
      const html = body && `<!doctype html><meta charset="utf-8"><h1>${escapeText(own.title ?? title)}</h1>${body}`
      const { key, modifiedAt } = item
      texts.push(withVersion({ item: `${library}/items/${key}`, kind, details: own, html, modifiedAt }))
    }

    if (isWork) write(top, 'abstract', details, abstract && paragraphsOf(abstract))
    for (const item of family) {
      const tags = tagsOf(item)
      // The user's words carry none of the work's authors, date or DOI.
      const users = (kind: string, heading: string): GivenDetails => ({ ...NOBODYS, kind, title: heading, tags })
      if (item.note?.replace(/<[^<>]*>/g, '').trim())
        write(
          item,
          'note',
          users('Your note', item.type === 'note' && item === top ? `Your note: ${title}` : `Your note on “${title}”`),
          item.note,
        )
      if (item.path === null) continue
      const annotations = (annotationsByFile.get(item.id) ?? []).flatMap(annotationsFrom)
      const own = isWork ? { ...details, tags } : { tags }
      files.push(withVersion({ item: `${library}/items/${item.key}`, path: item.path, details: own, annotations }))
      if (annotations.length > 0)
        write(
          item,
          'highlights',
          users('Your highlights', `Your highlights in “${title}”`),
          listOf(annotations) || null,
        )
    }
    const names = details.authors.map((author) => ({ family: author.split(', ')[0] ?? '', given: null, suffix: null }))
    const label = [shortNames(names), details.published?.slice(0, 4), shorten(title, LONGEST_TITLE)]
    return [
      {
        label: label
          .filter(Boolean)
          .join(' - ')
          .replace(/[\s/]+/g, ' '),
        files,
        texts,
      },
    ]
  })
}

const NOBODYS: GivenDetails = { authors: [], published: null, doi: null }

function withVersion<Document extends object>(document: Document): Document & { version: string } {
  return { ...document, version: hash('sha256', JSON.stringify(document), 'base64url').slice(0, 16) }
}

/** One that runs over a page break is two. A drawing or a picture counts only by its comment. */
function annotationsFrom(row: z.infer<typeof annotationSchema>): ZoteroAnnotation[] {
  const { key, color: colour } = row
  const [kind = 'note', comment] = [KINDS[row.type], withoutMarkup(row.comment) || null]
  if (kind === 'note' && comment === null) return []
  const { pageIndex, rects, nextPageRects } = positionSchema.parse(JSON.parse(row.position))
  const page = pageIndex === null ? null : pageIndex + 1
  const first = { key, kind, colour, comment, page, rects, quote: withoutMarkup(row.text) }
  if (page === null || nextPageRects.length === 0) return [first]
  return [first, { ...first, key: `${key} 2`, comment: null, page: page + 1, rects: nextPageRects, quote: '' }]
}

/** A highlight is in the work's words and a comment in the user's, so each says which it is. */
function listOf(annotations: ZoteroAnnotation[]): string {
  const worded = annotations.filter(({ quote, comment }) => quote || comment)
  return [...Map.groupBy(worded, ({ page }) => page)]
    .flatMap(([page, onPage]) => [
      page === null ? '' : `<h2>Your highlights on page ${page}</h2>`,
      ...onPage.flatMap(({ quote, comment }) => [
        quote && paragraphsOf(`${HIGHLIGHTED}“${quote.replace(/\n\s*\n/g, ' ')}”`),
        comment && paragraphsOf(`Your comment: ${comment}`),
      ]),
    ])
    .join('')
}

function paragraphsOf(text: string): string {
  return `<p>${escapeText(text).replace(/\n\s*\n/g, '</p><p>')}</p>`
}
