import { create } from 'zustand'

interface PagesState {
  prefersText: boolean
  /** 1 fits the page to the pane. Null leaves it to each quote. */
  zoom: number | null
  /** By snapshot. They are never saved, and go when the window closes. */
  passwords: Record<string, string>
}

/** How the reader likes to see pages, from one source to the next. */
export const usePages = create<PagesState>(() => ({ prefersText: false, zoom: null, passwords: {} }))
