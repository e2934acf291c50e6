import { withoutPunctuation } from '../../text/address'
import { cleanLine } from '../clean-text'
import type { Credits } from '../reader'

/** Some physics papers have thousands. */
export const MOST_AUTHORS = 30

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']
const DOI = /\b10\.\d{4,9}\/[^\s"?#]+/
/** What programs, their templates and new accounts fill in. The default template of python-pptx names its author. */
const STOCK_AUTHOR =
  /microsoft.office|\bwindows\b|office user|python|openpyxl|apache poi|sheetjs|php(?:word|excel|spreadsheet)|pptxgen|calibre|aspose|^(?:steve canny|admin(?:istra\p{L}+)?|user|owner|author|autor|auteur|unknown(?: creator)?|un-?named|anonymous|guest|default|benutzer|utilisateur|usuario|utente|пользователь|pc|hp|dell|lenovo|asus|acer)\W*\d*$/iu

/** The names that may be those of people or organisations. */
export function authorsAmong(names: readonly string[]): string[] {
  const real = names
    .map(cleanLine)
    .filter((name) => /\p{L}/u.test(name) && name.length < 200 && !STOCK_AUTHOR.test(name))
  return [...new Set(real)].slice(0, MOST_AUTHORS)
}

/** From a format's own fields, as they are written. */
export function creditsFrom(names: readonly string[], date: string = '', doi: string = ''): Credits {
  return { authors: authorsAmong(names), published: isoDateOf(date), doi: doiIn(doi) }
}

/** The first DOI in a field or an address, bare and in lower case. */
export function doiIn(text: string): string | null {
  const doi = DOI.exec(text.replace(/%2F/gi, '/'))?.[0]
  return doi === undefined ? null : withoutPunctuation(doi).toLowerCase()
}

/** The day as written, whatever the time zone, or only the year where the day is missing or could be read two ways. */
export function isoDateOf(text: string): string | null {
  const year = /(?<!\d)(?:1[5-9]|20)\d\d(?=\D|$|[01]\d[0-3]\d(?!\d))/.exec(text)?.[0]
  if (!year) return null
  const numeric = /^\s*\d{4}(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))(?!\d)/.exec(text)
  const worded =
    /(?:\b(\d\d?)(?:st|nd|rd|th)? ([a-z]{3,9})\.?|\b([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?),? \d{4}/i.exec(text)
  const monthName = (worded?.[2] ?? worded?.[3] ?? '').slice(0, 3).toLowerCase()
  const month = numeric ? Number(numeric[1] ?? numeric[3]) : MONTHS.indexOf(monthName) + 1
  const day = Number(numeric ? (numeric[2] ?? numeric[4]) : (worded?.[1] ?? worded?.[4]))
  const date = new Date(Date.UTC(Number(year), month - 1, day))
  return date.getUTCMonth() === month - 1 ? date.toISOString().slice(0, 10) : year
}
