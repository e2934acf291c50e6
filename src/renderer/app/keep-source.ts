import { z } from 'zod'
import { AFRESH } from '@shared/contract/bridge'
import { citationSchema } from '@shared/report/schema'
import { openSource, useSource } from '../source/source-store'

const KEY = 'open-source'

const selectionSchema = z.object({
  listId: z.string(),
  noun: z.enum(['Citation', 'Passage']).nullable(),
  excerpts: z.array(citationSchema.omit({ number: true, quote: true })),
  index: z.int(),
})

/** Reopens the source after a crash of the page, which the session's storage outlives. A restart begins without it. */
export function keepSource(): () => void {
  const saved = location.hash === AFRESH ? null : sessionStorage.getItem(KEY)
  sessionStorage.removeItem(KEY)
  const stop = useSource.subscribe(({ selection }) => {
    if (selection) sessionStorage.setItem(KEY, JSON.stringify(selectionSchema.safeParse(selection).data ?? null))
    else sessionStorage.removeItem(KEY)
  })
  const selection = saved === null ? undefined : selectionSchema.safeParse(JSON.parse(saved)).data
  if (selection) openSource(selection, null)
  return stop
}
