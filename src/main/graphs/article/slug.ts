const LONGEST_SLUG = 60
/** Latin letters that no accent can be taken from. */
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', đ: 'd', ð: 'd', ł: 'l', þ: 'th', ı: 'i' }

/** Lower-case words joined by hyphens. Latin letters lose their accents; other scripts stay as they are. */
export function slugOf(title: string): string {
  const words = title
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .normalize('NFC')
    .replace(/[ßæœøđðłþı]/g, (letter) => PLAIN[letter] ?? letter)
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)
  const whole = Array.from(words?.join('-') ?? 'article')
  if (whole.length <= LONGEST_SLUG) return whole.join('')
  const end = whole.lastIndexOf('-', LONGEST_SLUG)
  return whole.slice(0, end > 0 ? end : LONGEST_SLUG).join('')
}
