import { createContext } from 'react'
import type { Citation } from '@shared/report'

/** What a citation number means depends on the report that it is in. */
export const ReportContext = createContext<{ runId: string; citations: Citation[] }>({ runId: '', citations: [] })
