import { decodeText } from '../bytes/decode'
import { createTextMeter, DEEPEST_NESTING, tooDeep, type Meter } from '../limits'
import { rowBlock, type Draft, type DraftBlock, type ReaderInput } from '../reader'
import { pathTo, tableOfRecords, type Field } from './tabular/records'
import { plainBlocksOf } from './text'

/** Numbers are held as they were written. */
type Value = string | boolean | null | Value[] | { [key: string]: Value }

export function read({ bytes }: ReaderInput): Draft {
  const source = decodeText(bytes)
  const count = createTextMeter()
  const whole = parse(source)
  if (whole !== undefined) {
    const title = isRecord(whole) && typeof whole.title === 'string' ? whole.title : null
    return { ok: true, title, blocks: blocksOf(whole, '', count) }
  }
  const lines = source.split('\n').filter((line) => line.trim() !== '')
  const records = typeof parse(lines[0] ?? '') === 'object' ? lines.map(parse) : []
  const broken = lines.filter((_, index) => records[index] === undefined)
  if (broken.length > lines.length / 2) {
    const warning = 'The file is not valid JSON, so it was read as plain text.'
    return { ok: true, title: null, blocks: plainBlocksOf(source), warning }
  }
  const valid = records.filter((record) => record !== undefined)
  const blocks = [...blocksOf(valid, '', count), ...broken.map((text): DraftBlock => ({ kind: 'paragraph', text }))]
  const warning = broken.length > 0 ? 'Some lines are not valid JSON, and stand at the end as plain text.' : undefined
  return { ok: true, title: null, blocks, warning }
}

function parse(text: string): Value | undefined {
  try {
    // As a number, 1.50 would lose its zero and a long identifier its last digits.
    return JSON.parse(text, (_, value: unknown, context?: { source?: string }) =>
      typeof value === 'number' ? (context?.source ?? String(value)) : value,
    ) as Value
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep()
    return undefined
  }
}

/** A list of like records is a table. Any other value is a line that starts with the keys that lead to it. */
function blocksOf(value: Value, path: string, count: Meter, depth: number = 0): DraftBlock[] {
  if (depth > DEEPEST_NESTING) throw tooDeep()
  if (isRecord(value)) {
    return Object.entries(value).flatMap(([key, inner]) => blocksOf(inner, pathTo(path, key), count, depth + 1))
  }
  if (Array.isArray(value) && !isShortList(value)) {
    const table = tableOf(value, count)
    if (table) return [{ kind: 'paragraph', text: path && `${path}:` }, ...table]
    return value.flatMap((item) => blocksOf(item, path, count, depth + 1))
  }
  const text = textOf(value)
  count(path.length + text.length)
  if (text.trim() === '') return []
  return `${path && `${path}: `}${text}`.split(/\n\s*\n/).map((part) => ({ kind: 'paragraph', text: part }))
}

function tableOf(items: readonly Value[], count: Meter): DraftBlock[] | null {
  if (items.length < 2) return null
  if (items.every((item) => Array.isArray(item) && isShortList(item))) {
    return items.map((item, index) => ({ ...rowBlock([item].flat().map(textOf)), opensTable: index === 0 }))
  }
  if (!items.every(isRecord)) return null
  const records = items.map((item) => fieldsOf(item, '', 0))
  return tableOfRecords(records, count)
}

function fieldsOf(value: Value, path: string, depth: number): Field[] {
  if (depth > DEEPEST_NESTING) throw tooDeep()
  if (value === null || typeof value !== 'object' || (Array.isArray(value) && isShortList(value))) {
    return [[path, textOf(value)]]
  }
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, pathTo(path, key), depth + 1))
}

function textOf(value: Value): string {
  if (Array.isArray(value)) return value.map(textOf).join(', ')
  return value === null || typeof value === 'object' ? '' : String(value)
}

function isRecord(value: Value): value is Record<string, Value> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function isShortList(items: readonly Value[]): boolean {
  return items.every((item) => item === null || (typeof item !== 'object' && String(item).length < 80))
}
