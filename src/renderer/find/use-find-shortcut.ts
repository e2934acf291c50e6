import { type RefObject, useEffect, useEffectEvent } from 'react'
import { isShortcut } from '../commands/shortcuts'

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
