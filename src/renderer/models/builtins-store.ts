import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { BuiltinModel } from '@shared/contract/providers'
import { messageOf } from '@shared/errors'
import { call } from '../bridge/client'
import { changeSettings, refreshSettings } from '../settings/settings-store'

const POLL_MS = 500

const savedSchema = z.object({ awaitedId: z.string().nullable() })

interface BuiltinsState {
  models: BuiltinModel[]
  error: string | null
  /** The download that becomes the model when it is ready. It survives a restart. */
  awaitedId: string | null
}

export const useBuiltins = create<BuiltinsState>()(
  persist((): BuiltinsState => ({ models: [], error: null, awaitedId: null }), {
    name: 'builtins',
    partialize: ({ awaitedId }) => ({ awaitedId }),
    merge: (saved, initial) => ({ ...initial, ...savedSchema.safeParse(saved).data }),
  }),
)

export function useAwaitedModel(): BuiltinModel | null {
  return useBuiltins(({ models, awaitedId }) => models.find(({ id }) => id === awaitedId) ?? null)
}

/** Follows downloads until the returned function is called. */
export function pollDownloads(): () => void {
  const timer = setInterval(() => {
    if (useBuiltins.getState().models.some(({ state }) => state === 'downloading')) void refreshBuiltins()
  }, POLL_MS)
  return () => clearInterval(timer)
}

export async function refreshBuiltins(): Promise<void> {
  try {
    const models = await call('listBuiltinModels', undefined)
    const { models: before, awaitedId } = useBuiltins.getState()
    useBuiltins.setState({ models, error: null })
    if (awaitedId !== null && readyIdsOf(models).includes(awaitedId)) await adopt(awaitedId)
    else if (readyIdsOf(models).length !== readyIdsOf(before).length) await refreshSettings()
  } catch (error) {
    useBuiltins.setState({ error: messageOf(error) })
  }
}

export async function startDownload(id: string): Promise<void> {
  await call('downloadBuiltinModel', { id })
  await refreshBuiltins()
}

/** Starts the download that becomes the model. */
export async function awaitDownload(id: string): Promise<void> {
  await call('downloadBuiltinModel', { id })
  useBuiltins.setState({ awaitedId: id })
  await refreshBuiltins()
}

export async function pauseDownload(id: string): Promise<void> {
  await call('pauseDownload', { id })
  await refreshBuiltins()
}

export async function removeBuiltin(id: string): Promise<void> {
  await call('removeBuiltinModel', { id })
  if (useBuiltins.getState().awaitedId === id) useBuiltins.setState({ awaitedId: null })
  await refreshBuiltins()
}

/** A model that the user chose meanwhile is left in place. */
async function adopt(id: string): Promise<void> {
  await changeSettings(({ models }) => ({
    isSetUp: true,
    models: models.length > 0 ? models : [{ provider: 'builtin', model: id }],
  }))
  useBuiltins.setState({ awaitedId: null })
}

function readyIdsOf(models: BuiltinModel[]): string[] {
  return models.filter(({ state }) => state === 'ready').map(({ id }) => id)
}
