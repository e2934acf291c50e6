import { withoutPunctuation } from '../text/address'

const TRACKING_PARAMETER =
  /^(?:utm_\w+|(?:fb|g|d|y|tw|tt|ms)clid|msclkid|[gw]braid|gad_source|srsltid|igshid|mc_[ce]id|_ga|_gl|_hs(?:enc|mi)|mkt_tok|oly_(?:anon|enc)_id|vero_id|ref_src|cmpid|ocid|smid)(?:=|$)/i
/** Ends at a space, a quotation mark or CJK punctuation, none of which needs a space before it. */
const URL_IN_TEXT = /https?:\/\/[^\s<>"`“”«»\u3001-\u303F\uFF01-\uFF1F]+/gi

/** The same page without its fragment and tracking parameters. What is not a URL comes back as it is. */
export function canonicalUrl(url: string): string {
  const parsed = URL.parse(url)
  if (!parsed) return url
  parsed.hash = ''
  // `searchParams` would encode the rest anew, and some servers tell the spellings apart.
  parsed.search = parsed.search
    .slice(1)
    .split('&')
    .filter((parameter) => parameter !== '' && !TRACKING_PARAMETER.test(parameter))
    .join('&')
  return parsed.href
}

/** The web addresses in a question, in canonical form, each once. */
export function urlsIn(text: string): string[] {
  const candidates = text.replaceAll('](', '] (').match(URL_IN_TEXT) ?? []
  const urls = candidates.map(withoutPunctuation).filter((url) => URL.canParse(url))
  return [...new Set(urls.map(canonicalUrl))]
}
