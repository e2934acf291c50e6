import { useEffect, useEffectEvent, useRef, useState, type RefObject } from 'react'
import { isShortcut } from '../commands/shortcuts'

export interface Find {
  /** Null while the bar is closed. */
  query: string | null
  /** How many steps the reader has taken from where the search began, in either direction. */
  steps: number
  /** Counts the requests, so that another one goes back to the field. */
  requests: number
  open: () => void
  close: () => void
  type: (query: string) => void
  step: (by: 1 | -1) => void
}

/** Find-in-page for `scope`, which must carry `data-findable`. A new `place` ends the search. */
export function useFind(scope: RefObject<HTMLElement | null>, place: string = ''): Find {
  const [{ query, steps, requests }, setState] = useState({ query: null as string | null, steps: 0, requests: 0 })
  const opener = useRef<Element | null>(null)
  const [searched, setSearched] = useState(place)
  if (searched !== place) {
    setSearched(place)
    setState({ query: null, steps: 0, requests })
  }

  function open(): void {
    if (!document.activeElement?.closest('search')) opener.current = document.activeElement
    setState((state) => ({ ...state, query: state.query ?? '', requests: state.requests + 1 }))
  }
  useFindShortcut(scope, open)

  return {
    query,
    steps,
    requests,
    open,
    close() {
      setState({ query: null, steps: 0, requests })
      if (opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true })
    },
    type: (typed) => setState({ query: typed, steps: 0, requests }),
    step: (by) => setState({ query, steps: steps + by, requests }),
  }
}

/** Which of `count` matches is `steps` from the `first`, wrapping around. A `first` of -1 starts from the top. */
export function matchAt(first: number, steps: number, count: number): number {
  return count === 0 ? 0 : (((Math.max(0, first) + steps) % count) + count) % count
}

export const FIND_SHORTCUT = 'CmdOrCtrl+F'

/** Several things on screen can be searched, and each carries `data-findable`. The keys go to only one of them. */
export function useFindShortcut(scope: RefObject<HTMLElement | null>, onFind: () => void): void {
  const find = useEffectEvent(onFind)
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.defaultPrevented || !isShortcut(event, FIND_SHORTCUT) || scopeInUse() !== scope.current) return
      event.preventDefault()
      find()
    }
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [scope])
}

/** The one with the focus, or else the one of which most is in sight. The centre goes before the source. */
function scopeInUse(): Element | undefined {
  if (document.querySelector('[role=dialog]')) return undefined
  const scopes = [...document.querySelectorAll('[data-findable]')]
  const central = scopes.filter((scope) => scope.closest('main'))
  return (
    document.activeElement?.closest('[data-findable]') ??
    (central.length > 0 ? central : scopes).toSorted((a, b) => areaInSight(b) - areaInSight(a))[0]
  )
}

function areaInSight(element: Element): number {
  const { top, bottom, width } = element.getBoundingClientRect()
  return width * (Math.min(bottom, window.innerHeight) - Math.max(top, 0))
}
