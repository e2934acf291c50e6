import type { Sentence } from '@shared/report'
import type { StoredCell } from '@shared/table'
import type { Excerpt } from '../../evidence/evidence'
import { judgeByCode } from '../../evidence/verdicts'
import type { Corpus } from '../../library/corpus'
import type { PlacedClaim } from '../claims/claims'
import { judgeClaims } from '../claims/judge'
import type { RunContext } from '../context'
import { excerptsOf } from '../excerpts'
import type { Visit } from './fill'
import { UNLIMITED } from './state'

/** Gives each of a batch's values its verdict. `cells` has a list for each visit. */
export async function checkCells(
  batch: Visit[],
  cells: StoredCell[][],
  corpus: Corpus,
  run: RunContext,
): Promise<StoredCell[][]> {
  const excerpts: Excerpt[] = []
  const claims = new Map<StoredCell, PlacedClaim>()
  for (const [index, { snapshotId, columns }] of batch.entries()) {
    for (const [place, cell] of (cells[index] ?? []).entries()) {
      if (cell.verdict !== 'unchecked' || cell.value === null) continue
      const cited = excerptsOf(
        cell.quotes.map(({ start, end }) => ({ snapshotId, start, end, topic: '' })),
        corpus,
      )
      const sentence: Sentence = {
        spans: [{ text: cell.value, style: 'plain' }],
        citations: cited.map((excerpt) => excerpts.push(excerpt)),
        ...judgeByCode({ text: cell.value, cited, markers: [] }, { texts: [], derivations: [] }),
      }
      claims.set(cell, { sentence, place: `column: ${columns[place]?.question}`, lead: null })
    }
  }
  if (claims.size === 0) return cells
  const branch = run.branch(`check/${batch[0]?.row}`, { agent: 'checker', allowance: UNLIMITED, isDispensable: true })
  const { judgements } = await judgeClaims(branch, [...claims.values()], excerpts)
  return cells.map((row) =>
    row.map((cell) => {
      const sentence = claims.get(cell)?.sentence
      if (!sentence) return cell
      const { verdict, reason, judge } = judgements.get(sentence) ?? sentence
      return { ...cell, verdict, reason, judge }
    }),
  )
}
