import { sentencesOf, textOf } from '@shared/report/reading'
import type { Block, Sentence } from '@shared/report/schema'
import { spansOf } from '../../text/markdown-inline'
import { HEAD_BYTES, identifyFormat } from '../bytes/identify'
import { readDocument, withFile } from '../read-document'
import { failure, type ReaderInput } from '../reader'
import type { Document, ParseRequest } from '../types'
import { citingBlocksOf } from './blocks'
import { entriesOf } from './entries'
import type { Statement } from './prose'
import { ReferenceList } from './reference-list'
import { isRemark } from './remarks'
import { withRoles } from './sections'
import { ITEM_NUMBER, withStatements, type ParsedBlock } from './statements'
import type { CitedClaim, CitedOutcome, CitedText, Reference } from './types'

const MOST_CHARACTERS = 2_000_000

export function readCitedAt(request: ParseRequest, onProgress?: () => void): Promise<CitedOutcome> {
  return withFile(request, (input) => readCited({ ...input, onProgress }, request.fileNames))
}

export async function readCited(input: ReaderInput, fileNames: string[] = []): Promise<CitedOutcome> {
  const identity = identifyFormat(input.name, input.bytes.subarray(0, HEAD_BYTES), input.bytes.length)
  // What is copied from an assistant is Markdown more often than not.
  const name = identity.ok && identity.format.id === 'text' ? `${input.name}.md` : input.name
  const outcome = await readDocument({ ...input, name, isManuscript: true })
  if (!outcome.ok) return outcome
  const { document } = outcome
  if (document.text.length > MOST_CHARACTERS)
    return failure('too-large', 'It has over two million characters. Audit it a part at a time.')
  const known = new Set(fileNames.map((one) => one.normalize().toLowerCase()))
  return { ok: true, ...citedTextOf(document, known), warning: document.warning, isPartial: document.isPartial }
}

const NO_VALUE = /(?:^|: )(?:n\/?a|n\.a\.|tb[acd]|unknown|not (?:applicable|available|stated|reported|given))$/i

/** Finds a text's claims and what each cites. Its sentences keep every word, and their own citations too. */
function citedTextOf(document: Document, fileNames: ReadonlySet<string>): Omit<CitedText, 'ok' | 'warning'> {
  const placed = withRoles(citingBlocksOf(document))
  const entries = entriesOf(placed, fileNames)
  const parsedBlocks = withStatements(placed, new ReferenceList(entries, fileNames))
  const title = parsedBlocks[0]?.block.kind === 'heading' ? parsedBlocks[0].block.text : null

  const stated = new Map<Sentence, Statement & { isRemark: boolean }>()
  const sentenceOf: SentenceMaker = (statement, isCell) => {
    const sentence = { spans: statement.spans, citations: [], verdict: null, reason: null, judge: null }
    if (mayClaim(statement, isCell)) stated.set(sentence, { ...statement, isRemark: !isCell && isRemark(statement) })
    return sentence
  }
  const blocks: Block[] = []
  for (const one of parsedBlocks.slice(title === null ? 0 : 1)) append(blocks, one, sentenceOf)

  const references = new Map<string, Reference>()
  const listed = entries.flatMap((entry) => entry.references)
  const cited = [...stated.values()].flatMap((statement) => statement.references)
  // An entry that nothing cites may still be dead or retracted. One that a link also leads to says more than the link.
  const works = listed.filter((one) => one.url !== null || one.doi !== null || cited.includes(one))
  for (const reference of [...works, ...cited])
    if (!references.has(keyOf(reference))) references.set(keyOf(reference), reference)
  const places = new Map([...references.keys()].map((key, place) => [key, place]))

  const claims = sentencesOf(blocks).flatMap((sentence, index): CitedClaim[] => {
    const statement = stated.get(sentence)
    if (!statement) return []
    const own = new Set(statement.references.flatMap((reference) => places.get(keyOf(reference)) ?? []))
    const { words: text, isCovered } = statement
    return [{ sentence: index, text, references: [...own], isCovered, isRemark: statement.isRemark }]
  })
  return { title, blocks, claims, references: [...references.values()] }
}

/** Two entries with one DOI stay apart, since only one of them may be wrong about it. */
function keyOf({ url, doi, path, entry, label }: Reference): string {
  return doi === null ? (url ?? path ?? entry ?? label) : `${doi} ${url} ${entry}`
}

type SentenceMaker = (statement: Statement, isCell: boolean) => Sentence

function append(blocks: Block[], { block, cells }: ParsedBlock, sentenceOf: SentenceMaker): void {
  const last = blocks.at(-1)
  if (block.kind === 'heading')
    return void blocks.push({ type: 'heading', level: (block.level ?? 2) > 2 ? 3 : 2, text: block.text })
  if (block.kind === 'code') return void blocks.push({ type: 'code', text: block.text })
  if (block.kind === 'header-row' || block.kind === 'row') {
    const table =
      block.kind === 'row' && last?.type === 'table' ? last : { type: 'table' as const, header: [], rows: [] }
    if (table !== last) blocks.push(table)
    return addRow(
      table,
      block.kind,
      cells.map((cell) => cell.map((statement) => sentenceOf(statement, true))),
    )
  }
  const spans = spansOf({ ...block, markers: [] }, { start: 0, end: block.text.length })
  const sentences = cells[0]?.map((statement) => sentenceOf(statement, false)) ?? [
    { spans, citations: [], verdict: null, reason: null, judge: null },
  ]
  // A numbered item keeps its own number in its text, since a list would count from 1 again.
  if (!block.isItem || ITEM_NUMBER.test(block.text)) blocks.push({ type: 'paragraph', sentences })
  else if (last?.type === 'list') last.items.push(sentences)
  else blocks.push({ type: 'list', ordered: false, items: [sentences] })
}

/** Not a cell with no value, an uncited cell with no digit, or a few words that lead into a list. */
function mayClaim({ words, references }: Statement, isCell: boolean): boolean {
  if (!/[\p{L}\p{N}]/u.test(words)) return false
  return isCell ? !NO_VALUE.test(words) && (references.length > 0 || /\d/.test(words)) : !/^\D{0,30}[:：]$/.test(words)
}

/** Every row ends up with as many cells as the header. */
function addRow(table: Block & { type: 'table' }, kind: 'header-row' | 'row', cells: Sentence[][]): void {
  if (kind === 'row') table.rows.push(cells)
  else table.header = cells.map((cell) => cell.map(textOf).join(' '))
  while (table.header.length < cells.length) table.header.push('')
  for (const row of table.rows) while (row.length < table.header.length) row.push([])
}
