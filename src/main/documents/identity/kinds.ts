// Documents that have a customary form: memos, letters, contracts, minutes and reports.
import { dayOf, upperFirst } from '@shared/format/words'
import { isPerson } from './byline'
import { composeTitle, type Content, type Identity } from './content'
import { DATE, datesIn, periodIn, withoutDates } from './dates'
import { isCompany, isOrganisation, PROPER_NAME, usualSpelling, withoutFullStop } from './organisation'

type Found = Partial<Identity> | null

/** A title stands within this many lines of the top, under a letterhead or an exhibit's number. */
const TOP_LINES = 6
const LONGEST_HEADING = 160

export function customaryFormOf(content: Content): Found {
  return memoIn(content) ?? minutesIn(content) ?? contractIn(content) ?? reportIn(content) ?? letterIn(content)
}

/** The title, or else a line at the top, that matches and is no sentence. */
function headingLike(pattern: RegExp, { title, opening }: Content): string | undefined {
  return [title ?? '', ...opening.slice(0, TOP_LINES)].find(
    (line) => line.length <= LONGEST_HEADING && !/\p{Ll}{4}[.?!:]$/u.test(line) && pattern.test(line),
  )
}

const FIELD = /(?:^| )(to|from|date|subject|re|cc):(?= |$)/i

/** The value after "Date:" or the like, on the same line or in the next cell. */
function fieldOf(name: RegExp, { opening }: Content): string | undefined {
  const parts = opening.slice(0, 20).flatMap((line) => (line.search(FIELD) === 0 ? line.split(FIELD) : line))
  const filled = parts.flatMap((part) => part.trim() || [])
  const value = filled.find((_, index) => name.test(filled[index - 1] ?? ''))
  return value && value.length <= LONGEST_HEADING ? value : undefined
}

/** A date that has a line nearly to itself. */
function dateAmong(lines: readonly string[]): string | undefined {
  return lines.filter((line) => withoutDates(line).length < 30).flatMap(datesIn)[0]
}

function organisationAmong(lines: readonly string[], { text }: Content): string | undefined {
  const name = lines.find(isCompany) ?? lines.find(isOrganisation)
  return name && usualSpelling(name, text)
}

function memoIn(content: Content): Found {
  const from = fieldOf(/^from$/i, content)
  if (!from || !headingLike(/\bmemo(?:randum)?$/i, content)) return null
  return {
    kind: 'Memo',
    title: fieldOf(/^(?:subject|re)$/i, content),
    authors: [from.replace(/ ?[,(<].*/, '')],
    published: datesIn(fieldOf(/^date$/i, content) ?? '')[0],
  }
}

const MINUTES =
  /^minutes(?: of\b| for\b| from\b|$| ?[-–—:,])|\b(?:meeting|board|committee|council|draft|approved) minutes\b|[-–—:,] minutes\b/i
const MEETING = /\b(?:meeting|present|attend\w+|apologies|chair\w*|called to order)\b/i

function minutesIn(content: Content): Found {
  const heading = headingLike(MINUTES, content)
  if (!heading || !content.opening.some((line) => MEETING.test(line))) return null
  const top = content.opening.slice(0, TOP_LINES + 2)
  const names = [heading.split(/: | [-–—] /)[0] ?? '', ...top]
  const organisation = organisationAmong(names.filter((line) => !/minutes|meeting/i.test(line)).slice(0, 3), content)
  const held = top.filter((line) => /\bheld\b/.test(line)).flatMap(datesIn)[0]
  const date = datesIn(heading)[0] ?? dateAmong(top) ?? held
  return {
    kind: 'Minutes',
    // A body's minutes all have the same heading.
    title: composeTitle(
      mentions(heading, organisation) ? null : organisation,
      heading,
      date && !/\d{4}/.test(heading) ? dayOf(date) : null,
    ),
    authors: organisation ? [organisation] : [],
    published: date,
  }
}

function mentions(text: string, name: string | undefined): boolean {
  return name !== undefined && text.toLowerCase().includes(name.toLowerCase())
}

const CONTRACT =
  /\b(?:agreement|contract|lease|deed|indenture|memorandum of understanding)(?: (?:of|for|to|no\.?) .{1,60})?$/i
const PARTIES = /\b(?:between|among|BETWEEN|AMONG|Between):?;? (.{10,900})/
const PARTY = new RegExp(String.raw`(?:^|\b(?:and|AND) |[;)], |; )(?:\(\w\) )?(${PROPER_NAME})`, 'gu')
const MADE_ON = new RegExp(String.raw`\b(?:dated|made|entered into|effective|as of)\b[^.]{0,40}?(${DATE})`, 'i')

function contractIn(content: Content): Found {
  const heading = headingLike(CONTRACT, content)
  const preamble = content.opening.join('; ')
  const clause = PARTIES.exec(preamble)?.[1]
  if (
    !heading ||
    !clause ||
    !/\bthis (?:[\w-]+ ){0,6}(?:agreement|contract|lease|deed|indenture|memorandum)\b|\bparties\b/i.test(
      content.text.slice(0, 20_000),
    )
  )
    return null
  // What follows a name in brackets is its short form, and the sentence ends after the last of those.
  const sentence = clause.replace(/(?<=\)|\b\p{Ll}{4,})\. .*/u, '').replace(/\([^()]{2,}\)/g, '()')
  const names = [...sentence.matchAll(PARTY)].map(([, name = '']) => withoutFullStop(name))
  const parties = [...new Set(names.filter((name) => isOrganisation(name) || isPerson(name, content.text)))]
  // One party alone would be cited as if the contract were its own.
  const authors = parties.length > 1 ? parties.map((name) => usualSpelling(name, content.text)) : []
  const [published] = datesIn(MADE_ON.exec(preamble)?.[1] ?? '')
  return { kind: 'Contract', title: heading, authors, published }
}

const REPORT = /^(?:\S+ ){0,12}report\b(?! (?:says|shows|finds|reveals)\b)/i
const NAMED_REPORT = /\b(?:annual|quarterly|interim|half[- ]year|sustainability|technical|audit|progress) report\b/i
const YEAR_OF_REPORT = /\b(?:19|20)\d\d(?:[-–/](?:20)?\d\d)?(?![\d-])/
/** What is left of a title that would fit any organisation's report. */
const STOCK_WORDS = /\b(?:report|and|accounts|for|the|fiscal|year|fy|q[1-4])\b|[\d\W]+/gi

function reportIn(content: Content): Found {
  const heading = content.title && REPORT.test(content.title) ? content.title : headingLike(NAMED_REPORT, content)
  if (!heading || (heading !== content.title && withoutDates(heading).split(' ').length > 8)) return null
  const cover = content.opening.slice(0, 12).filter((line) => line.length <= LONGEST_HEADING)
  const named = NAMED_REPORT.exec(heading)?.[0].toLowerCase()
  const kind = upperFirst(named ?? 'report')
  const year =
    named === 'annual report'
      ? [heading, ...cover.filter((line) => line.length < 10)]
          .map((line) => YEAR_OF_REPORT.exec(withoutDates(line))?.[0])
          .find(Boolean)
      : null
  const period = periodIn(heading) ?? year ?? (named ? periodIn(cover.join(' ')) : null)
  const organisation = organisationAmong(
    cover.slice(0, TOP_LINES).filter((line) => !/report/i.test(line)),
    content,
  )
  const title = content.title ?? heading
  const isStock = title.replace(NAMED_REPORT, '').replace(STOCK_WORDS, '') === ''
  return {
    kind,
    title:
      organisation && (isStock || mentions(organisation, title)) ? composeTitle(organisation, kind, period) : title,
    authors: organisation ? [organisation] : [],
    period,
    published: cover
      .filter((line) => withoutDates(line) === '')
      .flatMap(datesIn)
      .find((date) => !period?.includes(dayOf(date))),
  }
}

const SALUTATION = /^(?:dear ([^,:]{2,60})|to whom it may concern|ladies and gentlemen)(?:[,:]|$)/i
const CLOSING =
  /^(?:yours (?:sincerely|faithfully|truly)|(?:very truly |sincerely |respectfully )yours|sincerely|respectfully(?: submitted)?|(?:kind|best|warm) regards|regards|best wishes)(?:,|$) ?/i
/** A longer document that opens with a letter is not one. */
const MOST_LINES_AFTER_CLOSING = 25

function letterIn(content: Content): Found {
  const { opening, lines, text } = content
  const salutation = opening.findIndex((line) => SALUTATION.test(line))
  const closing = lines.findIndex((line) => CLOSING.test(line))
  if (salutation < 0 || closing < 0 || lines.length - closing > MOST_LINES_AFTER_CLOSING) return null
  const signature = lines
    .slice(closing, closing + 4)
    .map((line) => line.replace(CLOSING, '').replace(/^\/s\/ ?|,.*/g, ''))
  // With more words on the line, there is no telling where the name ends and the post begins.
  const sender = signature.find((line) => line !== '')?.replace(/^(?:Dr|Prof|Mr|Mrs|Ms)\.? /, '') ?? ''
  const authors = sender.split(' ').length <= 3 && (isPerson(sender, text) || isOrganisation(sender)) ? [sender] : []
  const head = opening.slice(0, salutation)
  const published = dateAmong(head) ?? datesIn(head.join(' ').replace(/\b(?:re|subject):.*/i, ''))[0]
  const addressee = SALUTATION.exec(opening[salutation] ?? '')?.[1]?.replace(/^(?:sirs?|madam)\b.*/i, '')
  const name = `Letter${authors[0] ? ` from ${authors[0]}` : ''}${addressee ? ` to ${addressee}` : ''}`
  // What a reader takes for a letter's title is usually the letterhead.
  const own = content.title && /\bletter\b/i.test(content.title) ? content.title : undefined
  const title = fieldOf(/^(?:subject|re)$/i, content) ?? own ?? composeTitle(null, name, published && dayOf(published))
  return { kind: 'Letter', title, authors, published }
}
