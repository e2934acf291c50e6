// Which documents a question is about, judged by what they are called and by the periods that they cover.
import { ET_AL } from '@shared/format/names'
import { withoutDates } from '../../documents/identity/dates'
import { ENDS_IN_LEGAL_FORM } from '../../documents/identity/organisation'
import { revisionOf, type Database } from '../../store/database'
import { correctionsBySnapshot } from '../../store/library/corrections'
import { countPassages } from '../../store/library/passages'
import { findSnapshotHead, namesOfSnapshots, type SnapshotHead } from '../../store/library/snapshots'
import { respell, searchTermsOf } from '../../text/search-terms'
import { stemsOf, termsOf, wordsOf, type Term } from '../../text/terms'

/** What a whole name adds to a document's weight of 1. The right period then doubles it. */
const WEIGHT_OF_A_NAME = 1.5
/** These are shares of the right period's worth. A report also gives the figures of the year before it. */
const FIT = { kind: 0.3, earlierYearAsked: 0.5, yearAfter: 0.3, latest: 0.2, otherQuarter: 0.5, unnamed: 0.3 }
/** A word that is typed without a capital may be no name: "target", or the "budget" of budget.md. */
const WORTH_IN_LOWER_CASE = { author: 0.6, title: 0.3, file: 0.3 }
/** "Lockheed" is Lockheed Martin. */
const SHARE_OF_A_FIRST_WORD = 0.8
/** A named document with less than this share of the best weight is searched with the rest. */
const NEARLY_BEST = 0.6
/** In passages. The index holds the title with each, which is enough to find a short document by. */
const SHORT_DOCUMENT = 8
const MOST_PROFILES = 50_000

const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)/g
const ORDINALS = ['first', 'second', 'third', 'fourth']
const QUARTER = new RegExp(String.raw`\bQ([1-4])(?!\d)|\b(${ORDINALS.join('|')})[- ]quarter`, 'i')
const WHOLE_DATE = /\b(?:19|20)\d{6}\b/g
const LATEST = /\b(?:latest|newest|most recent)\b/i
/** A year, a quarter or a form, such as 10K. They are compared apart from the name that they stand in. */
const NOT_A_NAME = /^(?:(?:19|20)\d\d|q\d|\d+[kq])$/

interface Name {
  of: keyof typeof WORTH_IN_LOWER_CASE
  stems: string[]
  /** The name as one word, as a file may have it, and an author's initials: "J&J", "JnJ". */
  short: string[]
}

interface Profile {
  names: Name[]
  kind: string[]
  year: number | undefined
  /** 0 for a quarter that has no number. */
  quarter: number | undefined
  /** As yyyymmdd. */
  dates: string[]
}

/** A word of the question, or two run together: "Best Buy" for BESTBUY.pdf. */
type Typed = Map<string, { terms: Term[]; isCapitalised: boolean }>

export interface DocumentsMeant {
  /** By snapshot, what to multiply a passage's score by. One that the question does not point at is absent. */
  weights: Map<string, number>
  /** The documents that it names and that fit it about as well as any does, with the terms that name each. */
  named: Map<string, Term[]>
  /** Those that it asks about. */
  years: number[]
}

export class DocumentMatcher {
  private readonly profiles = new Map<string, Profile>()
  /** The last scope's profiles, which hold until anything is written. */
  private last: { key: string; profiles: [string, Profile][] } | undefined

  constructor(
    private readonly db: Database,
    private readonly now: () => Date,
  ) {}

  match(question: string, scope: string[]): DocumentsMeant {
    const thisYear = this.now().getFullYear()
    const text = respell(question).replace(/\b(last|this) year(?=['’]?s)/gi, (_, which: string) =>
      String(which.toLowerCase() === 'last' ? thisYear - 1 : thisYear),
    )
    const typed = typedIn(question)
    const isTyped = (word: string): boolean => typed.has(word)
    const documents = this.profilesOf(scope).map(([id, profile]) => ({ id, profile, ...namingOf(profile, typed) }))
    const strongest = greatest(documents.map(({ strength }) => strength))
    const latest = greatest(
      documents.map(({ profile, strength }) => (strength === strongest ? (profile.year ?? 0) : 0)),
    )
    const years = (text.match(YEAR) ?? []).map(Number)
    // A question that points at no document and no time is no reason to prefer the newest.
    const fitOf = periodScorer(text, years, latest, LATEST.test(text) ? 1 : FIT.latest * Math.min(1, strongest))

    const weights = new Map<string, number>()
    for (const { id, profile, strength } of documents) {
      const name = strength / Math.max(1, strongest)
      const isOfKind = profile.kind.filter(isTyped).length >= Math.min(2, profile.kind.length || 1)
      const fit = fitOf(profile) + (isOfKind ? FIT.kind : 0)
      const weight = (1 + WEIGHT_OF_A_NAME * name) * (1 + fit * Math.max(name, FIT.unnamed))
      if (weight > 1) weights.set(id, weight)
    }
    const least = greatest([...weights.values()]) * NEARLY_BEST
    const named = documents.filter(({ id, strength }) => strength > 0 && (weights.get(id) ?? 1) >= least)
    return { weights, named: new Map(named.map(({ id, credits }) => [id, credits.map(([term]) => term)])), years }
  }

  private profilesOf(scope: string[]): [string, Profile][] {
    const { db, profiles } = this
    const state = `${revisionOf(db)} ${scope.join()}`
    if (this.last?.key === state) return this.last.profiles
    const corrections = correctionsBySnapshot(db)
    if (profiles.size > MOST_PROFILES) profiles.clear()
    const found = namesOfSnapshots(db, scope).map(([id, name]): [string, Profile] => {
      const corrected = corrections.get(id)
      const key = `${id} ${name} ${JSON.stringify(corrected)}`
      const profile =
        profiles.get(key) ?? profileOf({ ...findSnapshotHead(db, id), ...corrected }, name, countPassages(db, [id]))
      profiles.set(key, profile)
      return [id, profile]
    })
    this.last = { key: state, profiles: found }
    return found
  }
}

/**
 * The documents that a question names beyond doubt: by a capitalised name and, if it gives years, of about those years.
 * With them go those whose `opening` has that name. None if a name has no document of that time, since the one meant may not have been recognised.
 */
export function documentsNamedIn<Item extends Identity & { name: string; opening?: string }>(
  question: string,
  items: Item[],
): Item[] {
  const [typed, years] = [typedIn(question), yearsIn(question)]
  const documents = items.map((item) => {
    const profile = profileOf(item, item.name, Infinity)
    return { item, profile, mentioned: new Set(stemsOf(item.opening ?? '')), ...namingOf(profile, typed) }
  })
  if (!documents.some(({ strength }) => strength >= SHARE_OF_A_FIRST_WORD)) return []
  const names = [...typed.values()].flatMap(({ terms, isCapitalised }) => (isCapitalised ? terms : []))
  const lists = names.flatMap((name) => {
    const called = new Set(documents.filter(({ credits }) => credits.some(([term]) => term === name)))
    const possible = documents.filter((one) => called.has(one) || one.mentioned.has(name.stem))
    return called.size === 0 ? [] : [possible.filter(({ profile }) => isOfTheTime(profile, years))]
  })
  return lists.some((named) => named.length === 0) ? [] : [...new Set(lists.flat())].map(({ item }) => item)
}

/** False only for a file whose name gives a year that the question cannot be about. */
export function isNamedForTheTime(fileName: string, question: string): boolean {
  return isOfTheTime(profileOf({}, fileName, 0), yearsIn(question))
}

function yearsIn(question: string): number[] {
  return [YEAR, WHOLE_DATE]
    .flatMap((date) => respell(question).match(date) ?? [])
    .map((date) => Number(date.slice(0, 4)))
}

/** A report also gives the figures of the year before it, and a quarter may belong to the next fiscal year. */
function isOfTheTime({ year, quarter }: Profile, years: number[]): boolean {
  if (year === undefined || years.length === 0) return true
  return year >= Math.min(...years) - (quarter === undefined ? 0 : 1) && year <= Math.max(...years) + 1
}

function namingOf(profile: Profile, typed: Typed): { credits: [Term, number][]; strength: number } {
  const names = profile.names.filter(({ stems, short }) => [...stems, ...short].some((word) => typed.has(word)))
  const credits = names.length === 0 ? [] : [...creditsFor(names, typed)]
  return { credits, strength: credits.reduce((sum, [, credit]) => sum + credit, 0) }
}

type Identity = { [Field in keyof SnapshotHead]?: SnapshotHead[Field] | null }

function profileOf({ title, authors, kind, period, published }: Identity, fileName: string, passages: number): Profile {
  const path = fileName.replace(/\.\w+$/, '').replaceAll('_', ' ')
  const covered = `${period ?? ''} ${respell(path)}`
  const kindStems = kind ? termsOf(kind).map(({ stem }) => stem) : []
  const nameOf = (of: Name['of'], text: string): Name => {
    const all = termsOf(respell(withoutDates(text))).filter(({ word }) => !NOT_A_NAME.test(word))
    const own = all.filter(({ stem }) => !kindStems.includes(stem))
    const letters = wordsOf(text).map((word) => word.charAt(0))
    const initials = of === 'author' && letters.length > 1 ? ['', 'and', 'n'].map((link) => letters.join(link)) : []
    const whole = stemsOf(own.map(({ word }) => word).join(''))
    return { of, stems: own.map(({ stem }) => stem), short: [...whole, ...initials] }
  }
  const year = /fiscal (\d{4})/.exec(covered)?.[1] ?? `${covered} ${published}`.match(YEAR)?.[0]
  return {
    names: [
      ...(authors ?? [])
        .filter((author) => author !== ET_AL)
        .map((author) => nameOf('author', withoutLegalForm(author))),
      ...(title && passages > SHORT_DOCUMENT ? [nameOf('title', title)] : []),
      ...path.split('/').map((part) => nameOf('file', part)),
    ],
    kind: kindStems,
    year: year ? Number(year) : undefined,
    quarter: quarterIn(covered) ?? (/quarter/i.test(covered) ? 0 : undefined),
    dates: `${period && respell(period)} ${covered} ${published?.replaceAll('-', '')}`.match(WHOLE_DATE) ?? [],
  }
}

function withoutLegalForm(name: string): string {
  const shorter = name.replace(ENDS_IN_LEGAL_FORM, '').replace(/,$/, '')
  return shorter === name ? name.replace(/^The /i, '') : withoutLegalForm(shorter)
}

function typedIn(question: string): Typed {
  const terms = searchTermsOf(question)
  const withCapitals = respell(question)
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => /\p{Lu}/u.test(word))
  const capitalised = new Set(stemsOf(withCapitals.join(' ')))
  const groups = terms.flatMap((term, index) => [terms.slice(index, index + 2), [term]])
  return new Map(
    groups.map((group) => [
      stemsOf(group.map(({ word }) => word).join('')).join(' '),
      { terms: group, isCapitalised: group.every(({ stem }) => capitalised.has(stem)) },
    ]),
  )
}

/** What each term of the question adds to naming a document. The terms of a whole name add up to 1. */
function creditsFor(names: Name[], typed: Typed): Map<Term, number> {
  const credits = new Map<Term, number>()
  for (const { of, stems, short } of names) {
    // Initials may spell an ordinary word.
    const whole = short.find((word, index) => (index === 0 ? typed.has(word) : typed.get(word)?.isCapitalised))
    const found = (whole === undefined ? stems : [whole]).flatMap((word) => typed.get(word) ?? [])
    const byFirstWord = of === 'author' && typed.get(stems[0] ?? '')?.isCapitalised ? SHARE_OF_A_FIRST_WORD : 0
    const share = whole === undefined ? Math.max(found.length / stems.length, byFirstWord) : 1
    // Any question about its subject has a few words of a title.
    if (of !== 'file' && share < 0.5) continue
    const worth = found.some(({ isCapitalised }) => isCapitalised) ? 1 : WORTH_IN_LOWER_CASE[of]
    const terms = found.flatMap((one) => one.terms)
    for (const term of terms) credits.set(term, Math.max(credits.get(term) ?? 0, (share * worth) / terms.length))
  }
  return credits
}

/** 1 for the last year asked about, and 1 more for a date. Where none is asked about, `latest` gets `ofLatest`. */
function periodScorer(text: string, years: number[], latest: number, ofLatest: number): (profile: Profile) => number {
  const [quarter, dates] = [quarterIn(text), text.match(WHOLE_DATE)]
  const last = greatest(years)
  const byYear = new Map<number | undefined, number>(
    years.length === 0
      ? [[latest, ofLatest]]
      : [[last + 1, FIT.yearAfter], ...years.map((year) => [year, year === last ? 1 : FIT.earlierYearAsked] as const)],
  )
  return (own) => {
    const byQuarter = own.quarter === quarter || (quarter && own.quarter === 0) ? 1 : FIT.otherQuarter
    return (byYear.get(own.year) ?? 0) * byQuarter + (own.dates.some((date) => dates?.includes(date)) ? 1 : 0)
  }
}

function quarterIn(text: string): number | undefined {
  const [, number, ordinal = ''] = QUARTER.exec(text) ?? []
  return Number(number) || ORDINALS.indexOf(ordinal.toLowerCase()) + 1 || undefined
}

function greatest(values: number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 0)
}
