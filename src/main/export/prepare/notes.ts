import { splitBefore } from '@shared/lists'
import { isQuotesOnly, sentencesOf, textOf } from '@shared/report/reading'
import type { Block, Report } from '@shared/report/schema'

// Footnote's messages name a cause and then the way out. The way out is for whoever sits at the window, and not for
// the reader of an export. Reports store the two as one string, so they are told apart here, by Footnote's own wording.

const CLAUSE = /(?:“[^”]*”|.)+?(?:[.;](?=\s|$)|$)/gsu
const ADVICE = new RegExp(
  String.raw`^(?:or )?(?:add|ask|change|check|choose|close|correct|download(?! of)|enter|export|give|include|install|` +
    String.raw`lower|open|pass|paste|pick|put|raise|remove|rename|restore|resume|save|set|split|switch|try|turn|unpack|` +
    String.raw`update|use|wait)\b|^(?:to|if) .*,|\bin Settings\b|(?:^|\s)--[a-z]`,
  'i',
)
const QUOTES_A_MESSAGE = 'Your message “'

/**
 * Only for Footnote's own messages: a source's or a model's words are never passed through it. The first clause is the
 * cause, and always stays, since it may open with a name such as "Update 2023.docx".
 */
export function withoutAdvice(message: string): string {
  if (message.startsWith(QUOTES_A_MESSAGE)) return ''
  return (message.match(CLAUSE) ?? [])
    .filter((clause, index) => index === 0 || !advises(clause))
    .join('')
    .trim()
    .replace(/;(?= \p{Lu}|$)/gu, '.')
}

/** A Quotes only report has a section for each message that steered it, and advice where it found nothing. */
export function bodyOf(report: Report, steering: string[]): Block[] {
  if (!isQuotesOnly(report)) return report.blocks
  if (report.citations.length === 0) return report.blocks.filter((block) => !isAdvice(block))
  return splitBefore(report.blocks, ({ type }) => type === 'heading').flatMap((section) => {
    const [first, ...rest] = section
    if (first.type !== 'heading' || !steering.includes(first.text)) return section
    const isEmpty = sentencesOf(rest).every(({ verdict, review }) => verdict === null && !review)
    return isEmpty ? [] : [{ ...first, text: 'Further passages' }, ...rest]
  })
}

function isAdvice(block: Block): boolean {
  if (block.type !== 'paragraph' || block.sentences.some(({ review }) => review)) return false
  return (block.sentences.map(textOf).join(' ').match(CLAUSE) ?? []).some(advises)
}

function advises(clause: string): boolean {
  return ADVICE.test(clause.replace(/“[^”]*”/g, '“”').trim())
}
