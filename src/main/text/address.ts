import { unescape } from 'node:querystring'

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

/** A DOI may hold "#", "?" or "<". Its slashes are left as they are. */
export function addressOfDoi(doi: string, site: string = 'https://doi.org'): string {
  return `${site}/${doi.split('/').map(encodeURIComponent).join('/')}`
}

/** Leaves alone a % that escapes nothing, as in "Rates 5%.pdf". */
export function percentDecoded(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => unescape(escapes))
}
