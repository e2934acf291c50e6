import type { KeyboardEvent } from 'react'

/** Runs the action for a key that was pressed by itself, and not typed into a field. Letters go by lower case. */
export function onPlainKey(actions: Record<string, (() => void) | false>): (event: KeyboardEvent) => void {
  return (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event
    const isTyped = target instanceof Element && target.closest('input, textarea, [role=menu], [role=dialog]') !== null
    const action = actions[key.length === 1 ? key.toLowerCase() : key]
    if (!action || isTyped || ctrlKey || metaKey || altKey) return
    event.preventDefault()
    event.stopPropagation()
    action()
  }
}
