const OPENING_OF: Record<string, string> = { ')': '(', ']': '[', '}': '{' }

/** A closing bracket belongs to the address only if the address opened it. */
export function withoutPunctuation(candidate: string): string {
  let url = candidate
  for (;;) {
    const last = url.slice(-1)
    const opening = OPENING_OF[last]
    const isStray = opening ? url.split(last).length > url.split(opening).length : /[.,;:!?'’*…]/.test(last)
    if (!isStray) return url
    url = url.slice(0, -1)
  }
}
