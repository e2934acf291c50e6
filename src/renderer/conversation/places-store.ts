import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'

/** How far into which run the reader has scrolled. The runs above it may not be drawn yet, so their heights are no guide. */
const placeSchema = z.object({ runId: z.string(), offset: z.number() })
export type Place = z.infer<typeof placeSchema>

const savedSchema = z.object({
  places: z.array(placeSchema.extend({ threadId: z.string() })),
  /** The refreshes whose changes the reader has been shown. */
  seen: z.array(z.string()).default([]),
})
type Places = z.infer<typeof savedSchema>

const MOST_PLACES = 200

const useStore = create<Places>()(
  persist((): Places => ({ places: [], seen: [] }), {
    name: 'places',
    merge: (saved, state) => savedSchema.safeParse(saved).data ?? state,
  }),
)

export function placeIn(threadId: string): Place | null {
  return useStore.getState().places.find((place) => place.threadId === threadId) ?? null
}

/** Null is for a reader who is keeping up with the latest run. */
export function keepPlace(threadId: string, place: Place | null): void {
  const others = useStore.getState().places.filter((other) => other.threadId !== threadId)
  useStore.setState({ places: [...(place ? [{ ...place, threadId }] : []), ...others].slice(0, MOST_PLACES) })
}

export function threadsWithPlace(): string[] {
  return useStore.getState().places.map(({ threadId }) => threadId)
}

export function areChangesSeen(runId: string): boolean {
  return useStore.getState().seen.includes(runId)
}

export function markChangesSeen(runId: string): void {
  useStore.setState(({ seen }) => ({ seen: [...new Set([runId, ...seen])].slice(0, MOST_PLACES) }))
}
