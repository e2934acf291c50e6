import { z } from 'zod'
import { blocksOf } from './blocks'
import { linkedDataOf } from './metadata'

/** A locked section with less text than this holds only the offer of a subscription. */
const SHORTEST_SECTION = 300
/** Where the locked section is the whole article, only its length tells it from a teaser. */
const LONGEST_TEASER = 2500
const LONGEST_OFFER = 300
const OFFER =
  /\b(?:subscribe|subscription|subscriber|(?:sign|log) ?(?:in|up)|register|account|member(?:ship)?|trial)\b.{0,50}\bto (?:(?:continue|keep) reading|(?:read|unlock|access|view) (?:the (?:full|rest|whole)|this (?:article|story|post)))|^to (?:continue|keep) reading\b|^(?:continue|keep) reading with\b|(?:this|the rest of this) (?:article|content|story|post) is .{0,30}(?:subscribers|members)/i
const LOCKED_TAG =
  'meta[itemprop="isAccessibleForFree"][content$="false" i], meta[property="article:content_tier"][content="locked" i]'

/** Publishers write `false`, `"False"` and `"https://schema.org/False"`. */
const lockedSchema = z.object({
  isAccessibleForFree: z.union([z.literal(false), z.string().regex(/false$/i)]),
  cssSelector: z.string().optional().catch(undefined),
})
const containerSchema = z.object({ hasPart: z.unknown().optional(), mainEntity: z.unknown().optional() })

/** What a page declares of its paywall. */
interface Paywall {
  /** The sections that it names as locked, which may have been sent all the same. Empty if any is missing. */
  sections: Element[]
}

/** Null for a page that declares none. Call it before the page's scripts are dropped. */
export function paywallOf(page: Document): Paywall | null {
  const locked = withParts(withParts(linkedDataOf(page))).flatMap((item) => lockedSchema.safeParse(item).data ?? [])
  if (locked.length === 0 && !page.querySelector(LOCKED_TAG)) return null
  const found = locked.flatMap(({ cssSelector }) => (cssSelector ? [select(page, cssSelector)] : []))
  return { sections: found.some((elements) => elements.length === 0) ? [] : [...new Set(found.flat())] }
}

/** Whether the page shows only the start of its article. Call it once what cannot be seen has been dropped. */
export function isTeaser(page: Document, paywall: Paywall | null): boolean {
  const texts = blocksOf(page.body).map(({ text }) => text)
  if (texts.some((text) => text.length <= LONGEST_OFFER && OFFER.test(text))) return true
  if (!paywall) return false
  const locked = proseIn(paywall.sections.filter((section) => page.body.contains(section)))
  const hasFreePart = proseIn([page.body]) > locked
  return locked < (hasFreePart ? SHORTEST_SECTION : LONGEST_TEASER)
}

function withParts(items: unknown[]): unknown[] {
  return items.flatMap((item) => [item, ...Object.values(containerSchema.safeParse(item).data ?? {}).flat()])
}

function select(page: Document, selector: string): Element[] {
  try {
    return [...page.querySelectorAll(selector)]
  } catch {
    return []
  }
}

/** The length of their paragraphs, without labels and menus. */
function proseIn(elements: Element[]): number {
  return elements
    .flatMap(blocksOf)
    .reduce(
      (sum, { kind, text, linked }) => sum + (kind !== 'heading' && text.length > 40 && linked < 0.5 ? text.length : 0),
      0,
    )
}
