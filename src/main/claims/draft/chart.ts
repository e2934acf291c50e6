import { chartDataOf, runsAcross } from '@shared/chart/data'
import { upperFirst } from '@shared/format/words'
import { notice, textOf } from '@shared/report/reading'
import type { Query, QuotedTable, Sentence, TableBlock } from '@shared/report/schema'
import { readableLabel, shownTable } from '@shared/report/tables'
import type { Excerpt } from '../../text/evidence'
import { bare } from '../../text/folding'
import { roundedRowsOf } from '../../text/query-result'
import { COPIED } from './manuscript'

const MOST_ROWS = 50

/** A model may label the block as YAML or JSON, or not at all. */
export function isChartRequest(language: string | null | undefined, text: string): boolean {
  return language?.toLowerCase() === 'chart' || /^(?:bar|line|scatter)\b/i.test(fieldIn(text, 'kind'))
}

function fieldIn(request: string, name: string): string {
  const found = new RegExp(
    String.raw`(?:^|[{,])[ \t]*"?${name}"?[ \t]*:[ \t]*("[^"\n]*"(?=,|\s*\})|\[[^\]]*\](?=,|\s*\})|.*)`,
    'im',
  )
  return (found.exec(request)?.[1] ?? '').replace(/",\s*"/g, '|').replace(/^[\s["]+|[\s\]"]+$/g, '')
}

/**
 * The table that a writer's request points at, with its chart. Every value is copied from the evidence. Null where the
 * request names no figures. `isSound` says whether the writer's title may be used.
 */
export function chartTableOf(
  request: string,
  excerpts: Excerpt[],
  isSound: (title: string) => boolean,
): TableBlock | null {
  const spans = [...fieldIn(request, 'evidence').matchAll(/E(\d+)(?:\]? ?[-–] ?\[?E?(\d+))?/gi)]
  const sources = excerpts.flatMap((excerpt, index) => {
    const isNamed = spans.some(([, from, to = from]) => Number(from) <= index + 1 && index + 1 <= Number(to))
    const table = isNamed && (excerpt.query ? resultOf(excerpt.query) : excerpt.table)
    return table ? { ...table, excerpt, alias: index + 1 } : []
  })
  const [first] = sources
  if (!first) return null
  const isOneDocument = sources.every(({ excerpt }) => excerpt.snapshotId === first.excerpt.snapshotId)
  const isOneUnit = sources.every(({ unit }) => unit === first.unit)
  const kind =
    (['line', 'scatter'] as const).find((one) => fieldIn(request, 'kind').toLowerCase().startsWith(one)) ?? 'bar'

  const records = sources.flatMap((source) => {
    let { section } = source
    const headings = source.columns.map((label, column) => (column === 0 ? '' : readableLabel(label)))
    return source.rows.flatMap(([label = '', ...cells]) => {
      if (cells.some(Boolean)) return { source, label, section, headings, cells: [label, ...cells] }
      section = label
      return []
    })
  })
  const rowNames = fieldIn(request, 'rows')
  const wanted = matching(
    rowNames,
    records.map(({ label }) => label),
  )
  const chosen = records.filter(({ label }) => rowNames === '' || wanted.includes(label)).slice(0, MOST_ROWS)
  const cellOf = ({ source, headings, cells }: (typeof chosen)[number], heading: string): Sentence[] => {
    // Under a heading that two columns share, there is no telling which was meant.
    const found = cells.filter((text, column) => headings[column] === heading && text !== '')
    if (found.length !== 1 || !found[0]) return []
    const copied = source.excerpt.query
      ? ({ verdict: 'supported', reason: COPIED.query } as const)
      : ({ verdict: 'quoted', reason: COPIED.table } as const)
    return [{ ...notice(found[0]), ...copied, citations: [source.alias], judge: 'code' }]
  }

  const all = [...new Set(chosen.flatMap(({ headings }) => headings))].filter(Boolean)
  const { columns } = shownTable({
    header: ['', ...all],
    rows: chosen.map((one) => [[], ...all.map((heading) => cellOf(one, heading))]),
  })
  const numeric = all.filter((_, index) => columns[index + 1]?.isNumeric)
  const corner = readableLabel(first.columns[0] ?? '')
  const columnNames = fieldIn(request, 'columns')
  const named = columnNames === '' ? numeric : matching(columnNames, [corner, ...all])
  const drawn = named.filter((heading) => heading !== corner && (kind === 'scatter' || numeric.includes(heading)))
  const words = named.filter((heading) => heading !== corner && !drawn.includes(heading))
  if (drawn.length === 0 || chosen.length === 0) return null

  const labels = chosen.map((one) => {
    const { label, section, source } = one
    const own = [label, ...words.map((heading) => cellOf(one, heading).map(textOf).join())].filter(Boolean).join(', ')
    const isRepeated = chosen.some((other) => other.label === label && other.section !== section)
    const whose = [!isOneDocument && source.excerpt.title, isRepeated && section?.replace(/:$/, ''), own]
    return `${whose.filter(Boolean).join(': ')}${!isOneUnit && source.unit ? ` (${source.unit})` : ''}`
  })
  const unit = isOneUnit && first.unit && !corner.includes(first.unit) ? `(${first.unit})` : ''
  const title = fieldIn(request, 'title').replace(/ ?\[E\d+\]/g, '')
  const { query } = first.excerpt
  const part =
    query && rowNames === '' && query.rowCount > chosen.length
      ? ` (first ${chosen.length} of ${query.rowCount} rows)`
      : ''
  const x = kind === 'scatter' && drawn.length > 1 ? 1 : 0
  const table: TableBlock = {
    type: 'table',
    header: [[[corner, ...words].filter(Boolean).join(', '), unit].filter(Boolean).join(' '), ...drawn],
    rows: chosen.map((one, row) => [[notice(labels[row] ?? '')], ...drawn.map((heading) => cellOf(one, heading))]),
  }
  const charted: TableBlock = {
    ...table,
    chart: {
      kind,
      title: `${title && isSound(title) ? title : (first.caption ?? '')}${part}`.trim(),
      x,
      y: drawn.map((_, index) => index + 1).slice(x),
      ...(kind !== 'scatter' && runsAcross(drawn, labels) && { isByRow: true }),
    },
  }
  // Values in a unit that no label gives would share an axis with others in another.
  const isComparable = isOneUnit || sources.every((one) => /thousand|[mb]illion/i.test(one.unit ?? ''))
  return isComparable && (chartDataOf(charted)?.points.length ?? 0) > 1 ? charted : table
}

/** The candidates that a list of names asks for, in its order. A name may be a part of one: "2020" of "June 30, 2020". */
function matching(list: string, candidates: string[]): string[] {
  const find = (name: string): string[] => {
    const same = candidates.filter((one) => bare(one) === bare(name))
    return same.length > 0 ? same : candidates.filter((one) => bare(name) !== '' && bare(one).includes(bare(name)))
  }
  const found = list
    .split('|')
    .flatMap((name) => (find(name).length > 0 ? find(name) : name.split(/[,:(]/).flatMap(find)))
  return [...new Set(found)]
}

function resultOf(query: Query): QuotedTable {
  return {
    caption: null,
    unit: query.unit,
    columns: query.columns.map((name) => name.replaceAll('_', ' ').replace(/^\p{Ll}+(?= |$)/u, upperFirst)),
    rows: roundedRowsOf(query),
  }
}
