/** Lower-case letters and digits alone, for telling whether two texts have the same words. */
export function bare(text: string): string {
  return lettersAndDigitsOf(text.normalize('NFKC').toLowerCase())
}

/** For names and titles, which are often typed without their accents. In lower case. */
export function unaccentedWords(text: string): string[] {
  const unaccented = text.normalize('NFKD').replace(/\p{M}/gu, '')
  return unaccented.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}

/** Case is kept, so that a text gives the same letters whole as it does a character at a time. */
export function unaccentedLetters(text: string): string {
  return lettersAndDigitsOf(text.normalize('NFKD'))
}

function lettersAndDigitsOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, '')
}
