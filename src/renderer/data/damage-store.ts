import { create } from 'zustand'
import type { StoredData } from '@shared/contract/data'
import { call } from '../bridge/client'

/** `damaged` is set once the database is known to be so, until the page is loaded again. */
export const useDamage = create<{ damaged: StoredData | null; isDismissed: boolean }>(() => ({
  damaged: null,
  isDismissed: false,
}))

export async function lookForDamage(): Promise<void> {
  const data = await call('describeData', undefined).catch(() => null)
  if (data?.damage) useDamage.setState({ damaged: data })
}
