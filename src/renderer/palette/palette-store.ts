import { create } from 'zustand'

interface PaletteState {
  isOpen: boolean
  /** Run once the focus is back where it was, which is where a command applies. */
  chosen: (() => void) | null
}

export const usePalette = create<PaletteState>(() => ({ isOpen: false, chosen: null }))

export function openPalette(): void {
  usePalette.setState({ isOpen: true, chosen: null })
}

export function closePalette(chosen: (() => void) | null): void {
  usePalette.setState({ isOpen: false, chosen })
}
