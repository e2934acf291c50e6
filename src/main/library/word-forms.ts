const ARABIC_WORD = /[\u0621-\u065F\u0670\u0671]+/g
const VOWELS_AND_STRETCHES = /[\u064B-\u065F\u0670\u0640]/g
/** The article, alone or after "and", "with", "like" or "for". */
const ARTICLE = /^[وف]?(?:[بك]?ال|لل)(?=..)/
/** "And", "with" and "for". A word that merely starts with one loses it too, in a question and a source alike. */
const PARTICLE = /^[وبل](?=..)/

/** Nouns that Porter's stemmer parts from their verbs: "decision" and "decide". */
const NOUN_IN_SION = /\b(deci|divi|colli|(?:con|in|ex)clu|explo|ero|corro|inva|expan|exten|suspen)sions?\b/gi

/** Gives one spelling to the forms of a word that the index's own stemmer would keep apart. */
export function foldWordForms(text: string): string {
  return text.replace(NOUN_IN_SION, '$1ded').replace(ARABIC_WORD, foldArabic)
}

function foldArabic(word: string): string {
  return (
    word
      .replace(VOWELS_AND_STRETCHES, '')
      .replace(/[آأإٱ]/g, 'ا')
      .replaceAll('ى', 'ي')
      .replaceAll('ة', 'ه')
      .replace(ARTICLE, '')
      // Many PDFs give the letters of the lam-alef ligature in reverse.
      .replaceAll('لا', 'ال')
      .replace(PARTICLE, '')
  )
}
