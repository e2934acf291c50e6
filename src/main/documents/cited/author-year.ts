import type { TextRange } from '@shared/document/snapshot'

const WORD = String.raw`\p{Lu}[\p{L}’'-]{1,30}`
const NAME = String.raw`(?:(?:van|von|de|der|den|del|di|da|la|le) ){0,2}${WORD}(?: (?:(?:of|for|on|the|van|von|de) ){0,2}${WORD}){0,6}`
const NAMES = String.raw`(?<![\p{L}’'-])(?<names>${NAME}(?:(?:, ${NAME}){0,5},? (?:and|&) ${NAME}|,? et al\.?| and colleagues)?)`
const YEAR = String.raw`(?:(?:1[6-9]|20)\d\d[a-z]?(?![\p{L}\d])|n\.d\.(?:-[a-z]+)?)`
const YEARS = String.raw`(?<years>${YEAR}(?:, ?(?:${YEAR}|(?<=[a-z], ?)[a-h]\b)){0,5})`

/** One of the works in a bracket, after any "see" or "e.g.,". What follows its year is a page or a quotation. */
const IN_BRACKET = new RegExp(
  String.raw`^(?:(?:[Ss]ee|also|e\.g\.|cf\.|i\.e\.|in|from|[Ss]ource:),? ){0,3}(?:${NAMES},? \(?${YEARS}|“(?<title>[^”]{1,200})”(?:, (?<year>${YEAR}))?)(?=$|[,:.)])`,
  'u',
)
const BRACKET = /[([]((?:“[^”]{1,200}”|\([^()\d]{1,40}\)|[^()[\]“]){1,600})[)\]]/g
const NARRATIVE = new RegExp(String.raw`${NAMES}(?:['’]s)?(?<date> \(${YEARS}(?:[,:] [^()]{1,20})?\))`, 'gu')
const REPORTING =
  /^,? (?:\p{L}+ly |also )?(?:f[io]u?nd|show|report|argue|note|estimate|observe|conclude|suggest|state|wr[io]te|claim|measure|demonstrate)/u
const NO_AUTHOR =
  /^(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[a-z]*(?:uary|ber)|ch|il|e|y|ust|t)?$|^(?:Spring|Summer|Autumn|Fall|Winter|Since|In|From|Until|FY)$/

export interface NamedWork {
  /** Family names, or an organisation's. None where a title stands for them. */
  names: string[]
  title: string | null
  year: string | null
}

export interface AuthorYear extends TextRange {
  /** Each work, with the ways to read it from the likeliest down: "As Roe (2020)" names Roe. */
  works: NamedWork[][]
  /** Whether it is a citation even if no list has it, as "Paris (2015)" is not. */
  isSure: boolean
  isNarrative: boolean
}

export function authorYearsIn(text: string): AuthorYear[] {
  const bracketed = [...text.matchAll(BRACKET)].flatMap(({ 0: match, 1: inside = '', index }) => {
    const works = namedIn(inside).map((work) => [work])
    const isSure = /\p{L}\.?, (?:\d{4}|n\.d)|et al|&| and |;/u.test(inside)
    return works.length === 0 ? [] : { start: index, end: index + match.length, works, isSure, isNarrative: false }
  })
  const narrative = [...text.matchAll(NARRATIVE)].map(
    ({ 0: match, index, groups: { names = '', years = '', date = '' } = {} }) => {
      const end = index + match.length
      const isSure =
        /et al|colleagues/.test(names) ||
        REPORTING.test(text.slice(end, end + 30)) ||
        /according to $/i.test(text.slice(Math.max(0, index - 13), index))
      const words = names.replace(/['’]s$/, '').split(' ')
      const readings = words.flatMap((word, from) =>
        /^\p{Lu}/u.test(word) || from === 0 ? words.slice(from).join(' ') : [],
      )
      const works = yearsOf(years).map((year) =>
        readings.map((reading) => ({ names: namesOf(reading), title: null, year })),
      )
      return { start: end - date.length + 1, end, works, isSure, isNarrative: true }
    },
  )
  return [...bracketed, ...narrative]
}

/** The works that a bracket or a short note names, between semicolons. */
export function namedIn(text: string): NamedWork[] {
  return text
    .replace(/: “.*?”(?=; |$)/g, '')
    .replace(/ \([^()\d]{1,40}\)(?=,)/g, '')
    .split(/; ?/)
    .flatMap((part): NamedWork[] => {
      const { names, years = '', title, year } = IN_BRACKET.exec(part.trim())?.groups ?? {}
      if (title !== undefined) return [{ names: [], title: title.replace(/…$/, ''), year: year ?? null }]
      if (names === undefined || NO_AUTHOR.test(names)) return []
      return yearsOf(years).map((each) => ({ names: namesOf(names), title: null, year: each }))
    })
}

function namesOf(written: string): string[] {
  return written.replace(/,? et al\.?$| and colleagues$/, '').split(/,? (?:and|&) |, /)
}

/** "2020a, b" is two. */
function yearsOf(written: string): string[] {
  return written.split(/, ?/).map((year) => (year.length === 1 ? written.slice(0, 4) + year : year))
}
