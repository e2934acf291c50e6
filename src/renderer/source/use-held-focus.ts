import { type RefObject, useEffect } from 'react'

/**
 * Gives the focus to the pane on each visit, and from there to whatever it comes to show, so that the arrow keys
 * scroll. Stepping to another source replaces that element, which would otherwise drop the focus.
 */
export function useHeldFocus(pane: RefObject<HTMLElement | null>, visit: number): void {
  useEffect(() => {
    const element = pane.current
    if (!element) return undefined
    let last: Element | null = element

    function handOn(): void {
      const isDropped = document.activeElement === document.body && last?.isConnected === false
      if (!isDropped && document.activeElement !== element) return
      const body = element?.querySelector<HTMLElement>('[data-source-body], input[type=password]') ?? element
      body?.focus({ preventScroll: true })
    }

    const listening = new AbortController()
    document.addEventListener(
      'focusin',
      ({ target }) => (last = target instanceof Element && element.contains(target) ? target : null),
      listening,
    )
    const observer = new MutationObserver(handOn)
    observer.observe(element, { childList: true })
    element.focus()
    handOn()
    return () => {
      listening.abort()
      observer.disconnect()
    }
  }, [pane, visit])
}
