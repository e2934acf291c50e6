import { isAddress } from '@shared/report/reading'

/** "example.org" for a page of that site, and null for a file. */
export function siteNameOf(source: string): string | null {
  return isAddress(source) ? (URL.parse(source)?.host.replace(/^www\./, '') ?? null) : null
}
