import { type RefObject, useEffect, useState } from 'react'

const DELAYS_MS = { button: 250, words: 900, leaving: 150 }

/** The citation, flag or sentence within `root` on which the pointer rests or which has the focus. */
export function useAttention(root: RefObject<HTMLElement | null>): HTMLElement | null {
  const [subject, setSubject] = useState<HTMLElement | null>(null)

  useEffect(() => {
    const listening = new AbortController()
    let timer: ReturnType<typeof setTimeout> | undefined
    let hovered: HTMLElement | null = null
    let isPressing = false

    function turnTo(next: HTMLElement | null, delayMs: number = 0): void {
      clearTimeout(timer)
      timer = setTimeout(() => setSubject(next), delayMs)
    }
    function on<Type extends keyof HTMLElementEventMap>(
      type: Type,
      act: (event: HTMLElementEventMap[Type]) => void,
    ): void {
      root.current?.addEventListener(type, act, listening)
    }

    // Text that scrolls under a still pointer is not being asked about, so only a move counts.
    on('pointermove', ({ target, buttons }) => {
      const card = target instanceof Element ? target.closest<HTMLElement>('[role=tooltip]') : null
      const next = card ?? (buttons === 0 ? subjectAt(target) : null)
      if (next === hovered) return
      hovered = next
      clearTimeout(timer)
      if (card) return
      timer = setTimeout(() => {
        setSubject(null)
        if (next) turnTo(next, (next.matches('button') ? DELAYS_MS.button : DELAYS_MS.words) - DELAYS_MS.leaving)
      }, DELAYS_MS.leaving)
    })
    on('pointerleave', () => turnTo((hovered = null), DELAYS_MS.leaving))
    on('pointerdown', ({ target }) => {
      isPressing = true
      if (subjectAt(target)) turnTo(null)
    })
    on('wheel', () => turnTo(null))
    on('focusin', ({ target }) => turnTo(isPressing ? null : subjectAt(target)))
    on('focusout', () => turnTo(null))
    window.addEventListener('pointerup', () => (isPressing = false), listening)
    window.addEventListener('keydown', ({ key }) => key === 'Escape' && turnTo(null), {
      signal: listening.signal,
      capture: true,
    })

    return () => {
      listening.abort()
      clearTimeout(timer)
    }
  }, [root])

  return subject
}

function subjectAt(target: EventTarget | null): HTMLElement | null {
  return target instanceof Element ? target.closest('[data-citation], [data-flag], span[data-standing]') : null
}
