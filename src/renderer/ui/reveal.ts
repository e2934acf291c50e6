/** A `ref` that scrolls its element into sight when it appears. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}
