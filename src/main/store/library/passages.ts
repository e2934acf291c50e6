import { z } from 'zod'
import { sentenceRangeSchema, tableHeadSchema, textRangeSchema } from '@shared/document/snapshot'
import { json, phraseOf, stringsOf, type Database } from '../database'
import type { PassageIndexer } from './passage-index'
import { TABLE_OF_PASSAGE } from './tables'

const passageSchema = textRangeSchema.extend({
  snapshotId: z.string(),
  page: z.int().nullable(),
  kind: z.enum(['prose', 'table', 'references', 'furniture']),
  context: z.string().nullable(),
  /** Offsets into the snapshot's text, like `start` and `end`. */
  sentences: json(z.array(sentenceRangeSchema)),
  section: z.string().nullable(),
  table: json(tableHeadSchema.nullable()),
  text: z.string(),
})
export type StoredPassage = z.infer<typeof passageSchema>

const scoredSchema = passageSchema.extend({ score: z.number() })
export type ScoredPassage = z.infer<typeof scoredSchema>

/** A position in a snapshot: enough to find a passage again. */
export const placeSchema = z.object({ snapshotId: z.string(), start: z.int() })
export type Place = z.infer<typeof placeSchema>

const COLUMNS = `p.snapshot_id AS snapshotId, p.start, p."end", p.page, p.kind, p.context, p.section, p.sentences, p.text,
                 ${TABLE_OF_PASSAGE} AS "table"`
const IN_SCOPE = 'p.snapshot_id IN (SELECT value FROM json_each(@scope))'
/** A reference list or a running header can be looked up in the library, but is never shown to a run. */
export const IS_EVIDENCE = "p.kind IN ('prose', 'table')"
// CROSS JOIN keeps the full-text index as the outer loop; the other order runs the query once a passage.
const matching = (query: string, ofKind: string = IS_EVIDENCE): string =>
  `passage_index CROSS JOIN passages p INDEXED BY passage_places ON p.id = passage_index.rowid
   WHERE passage_index MATCH ${query} AND +${IN_SCOPE} AND ${ofKind}`
const MATCHES = matching('@match')

export function insertPassages(db: Database, passages: Omit<StoredPassage, 'table'>[], index: PassageIndexer): void {
  const insert = db.prepare(
    `INSERT INTO passages (snapshot_id, start, "end", page, kind, context, section, sentences, text)
     VALUES (@snapshotId, @start, @end, @page, @kind, @context, @section, @sentences, @text)
     ON CONFLICT DO NOTHING`,
  )
  for (const passage of passages) {
    const { changes, lastInsertRowid } = insert.run({ ...passage, sentences: JSON.stringify(passage.sentences) })
    if (changes > 0) index(lastInsertRowid, passage)
  }
}

/** The weights of a word in the title, in a heading, a caption or a table's header, and in the text. */
const BM25 = '-bm25(passage_index, 2, 3, 1)'
/** Beside a single word's score. More costs scientific text what it gains elsewhere. */
const WORTH_OF_A_PAIR = 0.25

interface KeywordQuery {
  words: string[]
  /** Two words each, which score again where they stand together. */
  pairs: string[]
  /** Scoring is what takes the time, so only passages that hold one of these are scored. By default, all the words. */
  required?: string[]
  /** By snapshot, what to multiply scores by. */
  weights?: Map<string, number>
}

/** The passages of the snapshots in `scope` that hold any of the words, best first by BM25. */
export function matchPassages(
  db: Database,
  scope: string[],
  { words, pairs, required = words, weights = new Map() }: KeywordQuery,
  limit: number,
): ScoredPassage[] {
  if (words.length === 0) return []
  const optional = words.filter((word) => !required.includes(word))
  // BM25 counts a word as often as the query names it, so "these, and perhaps those" takes two queries.
  const queries =
    optional.length === 0
      ? [anyOf(words)]
      : ['AND', 'NOT'].map((link) => `(${anyOf(required)}) ${link} (${anyOf(optional)})`)
  const scored = [...queries.map(() => 1), ...(pairs.length > 0 ? [WORTH_OF_A_PAIR] : [])].map(
    (worth) => `SELECT p.id, p.snapshot_id, p.start, ${worth} * ${BM25} AS score FROM ${matching('?')}`,
  )
  if (pairs.length > 0) queries.push(anyOf(pairs))
  const rows = db
    .prepare(
      `WITH scored AS MATERIALIZED (${scored.join(' UNION ALL ')}),
            weights AS MATERIALIZED (SELECT key AS snapshot_id, value AS weight FROM json_each(@weights))
       SELECT ${COLUMNS}, best.score
       FROM (SELECT id, sum(score) * coalesce(weight, 1) AS score FROM scored LEFT JOIN weights USING (snapshot_id)
             GROUP BY id ORDER BY 2 DESC, snapshot_id, start LIMIT @limit) best
       JOIN passages p USING (id)
       ORDER BY best.score DESC, p.snapshot_id, p.start`,
    )
    .all(...queries, { scope: JSON.stringify(scope), weights: JSON.stringify(Object.fromEntries(weights)), limit })
  return scoredSchema.array().parse(rows)
}

/** The same search, in reference lists and running headers only. */
export function matchOtherPassages(db: Database, scope: string[], words: string[], limit: number): ScoredPassage[] {
  if (words.length === 0) return []
  const query = `SELECT ${COLUMNS}, ${BM25} AS score FROM ${matching('@match', `NOT ${IS_EVIDENCE}`)}
                 ORDER BY score DESC, p.snapshot_id, p.start LIMIT @limit`
  return scoredSchema.array().parse(db.prepare(query).all({ match: anyOf(words), scope: JSON.stringify(scope), limit }))
}

/** How many passages of the whole index hold `word`, counting no further than `most`. */
export function frequencyOf(db: Database, word: string, most: number): number {
  const count = db.prepare('SELECT count(*) FROM (SELECT 1 FROM passage_index WHERE passage_index MATCH ? LIMIT ?)')
  return z.int().parse(count.pluck().get(phraseOf(word), most))
}

/** The snapshots in which all the words of some group occur with at most one other word between them. */
export function snapshotsWith(db: Database, scope: string[], groups: string[][]): string[] {
  const match = groups.map((words) => `NEAR(${words.map(phraseOf).join(' ')}, 1)`).join(' OR ')
  const query = `SELECT DISTINCT p.snapshot_id FROM ${MATCHES}`
  return stringsOf(db, query, { match, scope: JSON.stringify(scope) })
}

export function countPassagesWith(db: Database, scope: string[], word: string): number {
  const count = db.prepare(`SELECT count(*) FROM ${MATCHES}`).pluck()
  return z.int().parse(count.get({ match: anyOf([word]), scope: JSON.stringify(scope) }))
}

export function countPassages(db: Database, scope: string[]): number {
  const count = db.prepare(`SELECT count(*) FROM passages p WHERE ${IN_SCOPE}`).pluck()
  return z.int().parse(count.get({ scope: JSON.stringify(scope) }))
}

/** In reading order, without reference lists and running headers. */
export function passagesOf(db: Database, snapshotId: string): StoredPassage[] {
  const query = `SELECT ${COLUMNS} FROM passages p WHERE snapshot_id = ? AND ${IS_EVIDENCE} ORDER BY start`
  return passageSchema.array().parse(db.prepare(query).all(snapshotId))
}

export function firstPassageOf(db: Database, snapshotId: string): StoredPassage | undefined {
  const query = `SELECT ${COLUMNS} FROM passages p WHERE snapshot_id = ? AND ${IS_EVIDENCE} ORDER BY start LIMIT 1`
  return passageSchema.optional().parse(db.prepare(query).get(snapshotId))
}

export function bytesOfPassages(db: Database, snapshotId: string): number {
  const query = `SELECT total(octet_length(text)) FROM passages p WHERE snapshot_id = ? AND ${IS_EVIDENCE}`
  return z.number().parse(db.prepare(query).pluck().get(snapshotId))
}

export function passageAt(db: Database, place: Place): StoredPassage {
  const passage = findPassage(db, place)
  if (!passage) throw new Error(`Snapshot ${place.snapshotId} has no passage at ${place.start}.`)
  return passage
}

export function findPassage(db: Database, { snapshotId, start }: Place): StoredPassage | undefined {
  const query = `SELECT ${COLUMNS} FROM passages p WHERE snapshot_id = ? AND start <= ? ORDER BY start DESC LIMIT 1`
  return passageSchema.optional().parse(db.prepare(query).get(snapshotId, start))
}

/** The passage that starts at this place, between the one before it and the one after. */
export function neighbourhoodOf(db: Database, { snapshotId, start }: Place): StoredPassage[] {
  const inText = "snapshot_id = @snapshotId AND kind != 'furniture'"
  const rows = db
    .prepare(
      `SELECT ${COLUMNS} FROM passages p
       WHERE ${inText}
         AND start >= coalesce((SELECT max(start) FROM passages WHERE ${inText} AND start < @start), @start)
         AND start <= coalesce((SELECT min(start) FROM passages WHERE ${inText} AND start > @start), @start)
       ORDER BY start`,
    )
    .all({ snapshotId, start })
  return passageSchema.array().parse(rows)
}

function anyOf(words: string[]): string {
  return words.map(phraseOf).join(' OR ')
}
