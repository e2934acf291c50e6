import { csvOf } from '@shared/format/csv'
import type { Sheet } from './sheet'

/** Without it Excel reads the file in the system's old code page. */
const BYTE_ORDER_MARK = '\uFEFF'

export function render({ columns, rows }: Sheet): string {
  return BYTE_ORDER_MARK + csvOf([columns.map(({ heading }) => heading), ...rows])
}
