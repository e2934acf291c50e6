import type { ExportFormat } from '@shared/export'
import type { Host } from '../../host'
import type { Prepared } from '../prepare/types'

type Content = string | Uint8Array
type Render = (report: Prepared, host: Pick<Host, 'printPdf'>) => Content | Promise<Content>

/** Each loads when it is first used, since some bring a large library. */
export const WRITERS: Record<ExportFormat, () => Promise<{ render: Render }>> = {
  pdf: () => import('./pdf'),
  docx: () => import('./docx/document'),
  html: () => import('./html/page'),
  md: () => import('./markdown'),
  bibtex: () => import('./bibtex'),
}
