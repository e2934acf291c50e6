import type { Host } from '../../platform/host'
import type { Prepared } from '../prepare/types'
import { render as renderPage } from './html/page'

export function render(report: Prepared, host: Pick<Host, 'printPdf'>): Promise<Uint8Array> {
  return host.printPdf(renderPage(report))
}
