// The names of companies and other bodies.

const LEGAL_FORM = String.raw`(?:inc|incorporated|corp|corporation|company|companies|co|ltd|limited|plc|p\.l\.c|llc|l\.l\.c|llp|l\.?p|n\.?v|s\.?a|s\.p\.a|se|ag|gmbh|ab|asa|oyj|bancorp|holdings|group|trust)\.?`
export const ENDS_IN_LEGAL_FORM = new RegExp(String.raw`[ ,]${LEGAL_FORM}$`, 'i')
const BODY =
  /\b(?:university|institute|ministry|department|agency|authority|association|bureau|council|commission|committee|board|bank|foundation|society|cent(?:er|re)|organi[sz]ation|program(?:me)?|club|(?:city|county|town) of)\b/i
const WORD = String.raw`(?:[\p{Lu}\d]|\p{Ll}\p{Lu})[\p{L}\d.'’&!/-]*`
/** Capitalised words and what may join them, as a pattern that needs the `u` flag. */
export const PROPER_NAME = String.raw`${WORD}(?:(?:,(?= (?:Inc|INC|Ltd|LTD|LLC|LLP|L\.?P|N\.A)\b))? (?:(?:&|of|for|on|de|of the|and the) )?(?:${WORD}|plc\b)){0,9}`
const NAME_ALONE = new RegExp(String.raw`^${PROPER_NAME}(?:,? (?:and )?${PROPER_NAME})?$`, 'u')
const LONGEST_NAME = 90

export function isProperName(line: string): boolean {
  return line.length <= LONGEST_NAME && /\p{L}/u.test(line) && NAME_ALONE.test(line)
}

export function isCompany(line: string): boolean {
  return isProperName(line) && ENDS_IN_LEGAL_FORM.test(line) && !/^(?:the|our) \S+$/i.test(line)
}

export function isOrganisation(line: string): boolean {
  return isCompany(line) || (isProperName(line) && line.includes(' ') && BODY.test(line))
}

/** Without the full stop of the sentence that it ends, unless that is an abbreviation's too. */
export function withoutFullStop(name: string): string {
  return /\b(?:inc|corp|co|ltd|\p{L})\.$/iu.test(name) ? name : name.replace(/\.$/, '')
}

/** A cover sets a name in capitals, and may space it wrongly, so the spelling that `text` uses most is taken. */
export function usualSpelling(name: string, text: string): string {
  const letters = name.match(/[\p{L}\d]/gu) ?? []
  if (/\p{Ll}/u.test(name) || letters.length === 0) return name
  const pattern = new RegExp(String.raw`(?<![\p{L}\d])${letters.join("[ .,&’'-]{0,3}")}(?![\p{L}\d])`, 'giu')
  const spellings = (text.match(pattern) ?? []).filter((one) => /\p{Ll}/u.test(one) && /\p{Lu}/u.test(one))
  const [usual] = [...Map.groupBy(spellings, (one) => one).values()].sort((a, b) => b.length - a.length)
  if (!usual?.[0]) return name
  return usual[0].replace(/^the /, 'The ') + (name.endsWith('.') ? '.' : '')
}
