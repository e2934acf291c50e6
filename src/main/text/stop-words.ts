import { ara, deu, eng, fra, ita, nld, pol, por, rus, spa, swe, tur, vie } from 'stopword'

const listOf = (words: string): string[] => words.trim().split(/\s+/)

/** Words of asking, as opposed to words for what is asked about. */
const ASKING = listOf(`
  s t d ll re ve don doesn didn isn aren wasn weren not no so its she us when why whom whose where does doing done
  will shall may having any anything something everything thing things stuff whether within without upon per via
  during against among across around regarding according just there here again please help need want wants know
  tell tells told say says give show explain describe discuss mention mentions mentioned list find look research
  compare info information detail details document documents doc docs file files folder pdf pdfs sources
`)

/** A source may well leave these off a name. */
export const TITLES: ReadonlySet<string> = new Set(
  listOf('mr mrs ms dr prof professor sir president senator councillor mayor inc corp corporation ltd plc llc company'),
)

/** Arabic shares no word with English, and a short question in it may have only one stop word to show its language. */
const ENGLISH: ReadonlySet<string> = new Set([...eng, ...ASKING, ...ara])
/** Even a dense scientific abstract has twice this. */
const LEAST_SHARE_OF_STOP_WORDS = 0.1
const GERMAN: ReadonlySet<string> = new Set(deu)
const LANGUAGES = [GERMAN, ...[fra, spa, ita, por, nld, swe, pol, rus, tur, vie].map((words) => new Set(words))]

/** The stop words of the language that `words` seem to be in. One list for all would drop the English "war". */
export function stopWordsFor(words: string[]): ReadonlySet<string> {
  const hitsIn = (list: ReadonlySet<string>): number => words.filter((word) => list.has(word)).length
  const best = LANGUAGES.reduce((leader, list) => (hitsIn(list) > hitsIn(leader) ? list : leader), ENGLISH)
  // One shared word is no sign of a language: "Cold War origins" has no English stop word at all.
  return hitsIn(best) >= 2 ? best : ENGLISH
}

/** Another language's stop words outnumber those of English or, in running text, hardly any are English. */
function seemForeign(words: string[], isRunningText: boolean): boolean {
  const likeliest = stopWordsFor(words)
  // "In" and "sex" are both on the Swedish list, so it takes two that are not English stop words too.
  if (new Set(words.filter((word) => likeliest.has(word) && !ENGLISH.has(word))).size >= 2) return true
  const english = words.filter((word) => word.length > 1 && ENGLISH.has(word))
  return isRunningText && english.length < words.length * LEAST_SHARE_OF_STOP_WORDS
}

/** German gives every noun a capital, so there one is no sign of a name. */
export function capitalisesNouns(words: string[]): boolean {
  return stopWordsFor(words) === GERMAN
}

/** Chinese, Japanese and Korean question words and particles, which have no spaces around them to go by. */
export const UNSPACED_STOP_WORDS =
  /为什么|什么|怎么样|怎么|如何|多少|哪些|哪里|是否|请问|[的了吗呢是]|について|ですか|ますか|とは|何|무엇인가요?|무엇|어떻게|입니까|인가요/gu

/** A borrowed name or a Greek symbol leaves a text English. */
const MOST_FOREIGN_WORDS = 0.15
const SHORTEST_RUNNING_TEXT = 25

/** Whether an English model can read it. A few plain words that show no language count as English. */
export function mayBeEnglish(text: string): boolean {
  const words = text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? []
  // Names have capitals. Scripts without case have none, and may have no spaces either, so they go by their letters.
  const common = words.filter((word) => /^\p{Ll}{2}/u.test(word))
  const accented = common.filter((word) => /\P{ASCII}/u.test(word))
  const otherScripts = text.match(/(?!\p{Script=Latin})\p{L}/gu)?.length ?? 0
  if (accented.length > words.length * MOST_FOREIGN_WORDS) return false
  if (otherScripts > words.join('').length * MOST_FOREIGN_WORDS) return false
  const isRunningText = common.length >= SHORTEST_RUNNING_TEXT && /\p{Ll}[.?!](?:\s|$)/u.test(text)
  // "IL" in "IL-6" is no Italian article.
  const spoken = words.filter((word) => !/^\p{Lu}{2}/u.test(word)).map((word) => word.toLowerCase())
  return !seemForeign(spoken, isRunningText)
}

/** False only where their scripts or their stop words show two languages. */
export function mayShareLanguage(first: string, second: string): boolean {
  if (mayBeEnglish(first) || mayBeEnglish(second)) return mayBeEnglish(first) && mayBeEnglish(second)
  const [one, other] = [first, second].map((text) => stopWordsFor(text.toLowerCase().match(/\p{L}+/gu) ?? []))
  return one === other
}
