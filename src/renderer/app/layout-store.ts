import { flushSync } from 'react-dom'
import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { closeSource } from '../source/source-store'

const layoutSchema = z.object({
  /** In pixels. Null leaves a pane's width to the window's. */
  left: z.number().nullable().catch(null),
  right: z.number().nullable().catch(null),
  hidesSidebar: z.boolean().catch(false),
})
type Layout = z.infer<typeof layoutSchema>

export const useLayout = create<Layout>()(
  persist(() => layoutSchema.parse({}), {
    name: 'layout',
    merge: (saved, state) => layoutSchema.safeParse(saved).data ?? state,
  }),
)

/** It is on screen when this returns. In a narrow window the source has to make room. */
export function showSidebar(): void {
  flushSync(() => useLayout.setState({ hidesSidebar: false }))
  if (!isSidebarShown()) flushSync(closeSource)
}

export function toggleSidebar(): void {
  if (isSidebarShown()) useLayout.setState({ hidesSidebar: true })
  else showSidebar()
}

export function focusNextPane(): void {
  const panes = [...document.querySelectorAll<HTMLElement>('[data-pane]')].filter((pane) => pane.checkVisibility())
  const next = panes[(panes.findIndex((pane) => pane.contains(document.activeElement)) + 1) % panes.length]
  const entry = next?.querySelector<HTMLElement>('[data-pane-entry]') ?? next
  entry?.focus({ preventScroll: true })
}

function isSidebarShown(): boolean {
  return document.querySelector('[data-pane=left]')?.checkVisibility() ?? false
}
