import type { Output } from '@shared/contract/ipc'
import { call } from '../bridge/client'
import { useLoaded, type Loaded } from '../bridge/hooks'

export type Sample = Output<'getSample'>

const loadSample = (): Promise<Sample> => call('getSample', undefined)

export function useSample(): Loaded<Sample> {
  return useLoaded(loadSample)
}
