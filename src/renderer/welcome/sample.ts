import type { Output } from '@shared/ipc'
import { call } from '../bridge/client'
import { type Loaded, useLoaded } from '../bridge/use-loaded'

export type Sample = Output<'getSample'>

const loadSample = (): Promise<Sample> => call('getSample', undefined)

export function useSample(): Loaded<Sample> {
  return useLoaded(loadSample)
}
