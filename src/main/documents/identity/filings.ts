// Forms filed with the US Securities and Exchange Commission, whose covers the law prescribes, and earnings releases.
import { dayOf } from '@shared/format/words'
import { composeTitle, type Content, type Identity } from './content'
import { DATE, datesIn, MONTH, periodIn, withoutDates } from './dates'
import { ENDS_IN_LEGAL_FORM, isCompany, isProperName, PROPER_NAME, usualSpelling } from './organisation'

const ANNUAL = 'Annual report'
const FORMS: Record<string, string> = {
  '10-K': ANNUAL,
  '20-F': ANNUAL,
  '40-F': ANNUAL,
  '11-K': ANNUAL,
  '10-Q': 'Quarterly report',
  '8-K': 'Current report',
  '6-K': 'Current report',
  'S-1': 'Registration statement',
  'F-1': 'Registration statement',
  'S-3': 'Registration statement',
  'S-4': 'Registration statement',
  '14A': 'Proxy statement',
}
/** These three are matched without spaces, which small capitals and wide letters put anywhere. */
const FORM = new RegExp(`(?:FORM|SCHEDULE)(${Object.keys(FORMS).join('|')})(/A)?`)
const COVER_WORDING = /EXCHANGECOMMISSION(?:WASHINGTON|FORM)|REPORTPURSUANTTOSECTION1[35]|EXACTNAMEOFREGISTRANT/
const PERIOD_END = new RegExp(
  String.raw`(?:YEAR|PERIOD|QUARTER|WEEKS)ENDED.{0,40}?(${MONTH}\d\d?,?\d{4}|\d\d?${MONTH},?\d{4}|\d\d?/\d\d?/\d{4})`,
  'i',
)
const FORM_NUMBER = /\d ?[-‐-―−] ?[KQF]|[SF]-\d|14A/i
const COVER_LINES = 70
/** Room for the title sheet that a data vendor adds. */
const MOST_TEXT_BEFORE = 3000
const TO_OWNERS = /annual report|(?:share|stock)(?:holder|owner)s/i
const NAME_LABEL = /\(?(?:exact )?name of (?:the )?registrants? as specified[^)]*\)?|\(exact name of[^)]*\)?/i
const FILE_NUMBER = /^.*commission file (?:number|no\.?):? ?(?:\d+(?: ?[-‐-―] ?\d+)+)?/i
const NOT_THE_REGISTRANT =
  /\b(?:securities|exchange (?:act|commission)|stock (?:exchange|market)|nasdaq (?:global|stock)|nyse|form|report|washington, d|file n|contents|mark one)|^or$|\d{4}/i
const SIGNATURES = /(?:report|statement|amendment)[^]{0,80}? signed on its behalf/i

export function filingIn({ lines, text }: Content): Partial<Identity> | null {
  const start = lines.findIndex((_, index) => opensCover(lines, index))
  if (start < 0) return null
  const cover = lines.slice(start, start + COVER_LINES)
  const [, form = '', amendment = ''] = FORM.exec(squeezed([lines[start - 1]?.slice(-10) ?? '', ...cover])) ?? []
  const signatures = lines.findIndex((line) => SIGNATURES.test(line))
  const signed = signatures < 0 ? [] : lines.slice(signatures, signatures + 14)
  const printedName = registrantIn(cover, signed)
  const before = lines.slice(0, start).join(' ')
  // A company wraps its annual report in a letter and pictures. Any other document only quotes or attaches the form.
  const isWrapped = FORMS[form] === ANNUAL && before.length < text.length / 2 && TO_OWNERS.test(before)
  if (before.length > MOST_TEXT_BEFORE && !isWrapped) return null
  const end = periodEndIn(cover)
  // The Commission's letters about a form have its letterhead too.
  if ((!end && !printedName) || cover.slice(0, 15).some((line) => line.startsWith('Dear '))) return null

  const company = printedName && usualSpelling(printedName, text)
  const kind = `${FORMS[form]} (${form}${amendment})`
  const period = end ? (FORMS[form] === ANNUAL ? fiscalYearEnded(end, text) : quarterEnded(end, text)) : null
  const [reported] = datesIn(/date of report[^]{0,100}/i.exec(cover.join(' '))?.[0] ?? '')
  const published = reported ?? datesIn(signed.join(' ')).find((date) => date > (end ?? '')) ?? null
  const title = composeTitle(company, kind, period ?? (published && dayOf(published)))
  return { title, authors: company ? [company] : [], kind, period, published }
}

/** The kind of form that a file's name gives, with or without the hyphen. A bare "10k" may be a number. */
export function formNamed(name: string): string | null {
  const form = /\b(?:10-?[KQ]|8-?K|20-?F)\b|\b10-[kq]\b/
    .exec(name)?.[0]
    .toUpperCase()
    .replace(/-?(?=[A-Z])/, '-')
  return form ? `${FORMS[form]} (${form})` : null
}

/** Whether the line names a form, outside any sentence and among the words that a cover must have. */
function opensCover(lines: readonly string[], index: number): boolean {
  const line = lines[index]?.slice(0, 200) ?? ''
  if (!FORM_NUMBER.test(line) || /(?<!^\w+ Report )\b\p{Ll}+ Form\b/u.test(line)) return false
  const around = lines.slice(Math.max(0, index - 4), index + 6)
  return FORM.test(squeezed([lines[index - 1]?.slice(-10) ?? '', line])) && COVER_WORDING.test(squeezed(around))
}

function periodEndIn(cover: readonly string[]): string | undefined {
  const date = PERIOD_END.exec(squeezed(cover))?.[1] ?? ''
  // An American form puts the month first.
  const [month, day, year] = date.split('/').map((part) => part.padStart(2, '0'))
  return datesIn(year ? `${year}-${month}-${day}` : date.replace(/(?<=\d)(?=\d{4}$|[A-Z])/g, ' '))[0]
}

function squeezed(lines: readonly string[]): string {
  return lines
    .join('')
    .toUpperCase()
    .replace(/[\s_]/g, '')
    .replace(/[‐-―−]/g, '-')
}

/** The name stands above its label. Some covers have no label, and some a logo for the name. */
function registrantIn(cover: readonly string[], signed: readonly string[]): string | undefined {
  const mayBeName = (line: string): boolean =>
    (isProperName(line) || (line.length < 60 && ENDS_IN_LEGAL_FORM.test(line))) && !NOT_THE_REGISTRANT.test(line)
  const parts = cover
    .flatMap((line) => line.replace(FILE_NUMBER, '').split(new RegExp(`(${NAME_LABEL.source})`, 'i')))
    .flatMap((part) => part.replace(/[®™]/g, '').trim() || [])
  const labelled = parts.filter((part, index) => NAME_LABEL.test(parts[index + 1] ?? '') && mayBeName(part))
  const securities = parts.findIndex((part) => /registered pursuant to/i.test(part))
  const unlabelled = [...parts.slice(0, securities < 0 ? undefined : securities), ...signed.flatMap(namesSigning)]
  return labelled[0] ?? unlabelled.find((line) => mayBeName(line) && isCompany(line))
}

function namesSigning(line: string): string[] {
  return line.split(/authorized\.|\(registrant\)|\bby:?(?= |$)|\/s\//i).map((part) => part.trim())
}

/** Companies differ on whether a year that ends early in 2023 is their 2022 or their 2023, so the text decides. */
function fiscalYearEnded(end: string, text: string): string {
  const year = Number(end.slice(0, 4))
  const day = end.slice(5)
  const prose = day < '04-01' ? withoutDates(text) : ''
  const mentions = (one: number): number => prose.split(String(one)).length - 1
  const isNamedEarlier = day <= '01-07' || mentions(year - 1) > 1.5 * mentions(year)
  return isNamedEarlier ? `fiscal ${year - 1} (ended ${dayOf(end)})` : `fiscal ${year}`
}

/** Names the fiscal year too where it runs ahead of the calendar. */
function quarterEnded(end: string, text: string): string {
  const year = Number(end.slice(0, 4))
  const mentions = (one: number): number => text.match(new RegExp(`fiscal (?:year )?${one}`, 'gi'))?.length ?? 0
  // A 10-Q refers to the last 10-K. A year that ended after March has the number of the year in which it did.
  const lastYearEnd = datesIn(/10-K for the (?:fiscal )?year ended .{0,20}/i.exec(text)?.[0] ?? '')[0] ?? ''
  const isAhead = lastYearEnd >= `${year}-04` || mentions(year + 1) >= Math.max(3, mentions(year))
  return `quarter ended ${dayOf(end)}${isAhead ? ` (fiscal ${year + 1})` : ''}`
}

const RESULTS = String.raw`(?=.{0,120}?\b(?:results|earnings)\b)(?<subject>.{0,200})`
const HEADLINE = new RegExp(
  String.raw`^(?<company>${PROPER_NAME}) (?:[Rr]eports|REPORTS|[Aa]nnounces|ANNOUNCES) (?=.{0,120}?\b(?:[Rr]esults|RESULTS|[Ee]arnings|EARNINGS)\b)(?<subject>.{0,200})`,
  'u',
)
const ANNOUNCEMENT = new RegExp(
  String.raw`\b(?:today,? (?:announced|reported|released)|(?:announced|reported) today) ${RESULTS}`,
  'i',
)
const LISTED_COMPANY = new RegExp(
  String.raw`(${PROPER_NAME}),? (?:\([^()]{1,60}\) )?[([](?:NYSE|NASDAQ|Nasdaq|TSX|LSE|ASX)\b`,
  'u',
)
const DATELINE = new RegExp(String.raw`^.{0,80}?(${DATE})\)?(?: ?/\w+/)? ?(?:[-–—:]|$)`, 'i')

/** A company's own announcement of its results. `isCredited` rules out a reporter's story with such a headline. */
export function earningsReleaseIn({ title, opening }: Content, isCredited: boolean): Partial<Identity> | null {
  const heads = [title ?? '', ...opening.slice(0, 8)].filter((line) => line.length < 250)
  const headline = heads.map((line) => HEADLINE.exec(line)).find(Boolean)
  const lead = opening.map((line) => line.slice(0, 700)).find((line) => ANNOUNCEMENT.test(line))
  const listed = LISTED_COMPANY.exec(lead ?? '')?.[1]
  const subjects = [headline?.groups?.subject, ANNOUNCEMENT.exec(lead ?? '')?.groups?.subject]
  const period = subjects.map((subject) => periodIn(subject ?? '')).find(Boolean)
  const company = listed?.replace(/^.*(?:\b(?:19|20)\d\d\.? |-- ?)/, '') ?? headline?.groups?.company
  if (!period || !company || (isCredited && !listed)) return null
  const kind = 'Earnings release'
  const datelines = [
    lead ?? '',
    ...opening.filter((line) => datesIn(line).length > 0 && withoutDates(line).length < 25),
  ]
  const dateline = datelines
    .filter((line) => !/^.{0,80}\bended\b/i.test(line))
    .map((line) => DATELINE.exec(line)?.[1])
    .find(Boolean)
  return {
    title: headline && periodIn(headline.input) ? headline.input : composeTitle(company, kind, period),
    authors: [company],
    kind,
    period,
    published: datesIn(dateline ?? '')[0] ?? null,
  }
}
