// How figures are written. The strings are parts of regular expressions, for the `u` flag.

export const CURRENCY_CODE = '(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK|VND)'
/** "€", "US$" or "EUR". */
export const CURRENCY = String.raw`(?:\p{Lu}{0,2}\p{Sc}|(?<![A-Za-z])${CURRENCY_CODE})`

/** Where a year is expected, as in a label. In a sentence, a number before 1900 is more often an amount. */
export const YEAR = String.raw`(?<!\d)(?:1[5-9]|2[01])\d\d(?!\d)`

export const MONTHS = 'January February March April May June July August September October November December'.split(' ')

/** By power of ten. */
export const SCALE_WORDS: Record<number, string> = { 3: 'thousand', 6: 'million', 9: 'billion', 12: 'trillion' }
