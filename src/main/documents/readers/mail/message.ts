// What every mail format is read into, and how that becomes text.
import { shorten } from '@shared/format/words'
import { cleanLine } from '../../clean-text'
import type { HiddenContent } from '../../hidden'
import { creditsFrom } from '../../identity/fields'
import { createTextMeter } from '../../limits'
import type { Draft, DraftBlock, ReadEnclosed } from '../../reader'
import { wholeTextOf } from '../html/blocks'
import { htmlBodyOf, plainBodyOf } from './quotes'

const MOST_NAMED = 10

export interface Person {
  name?: string
  address?: string
}

export interface Message {
  subject: string
  from: Person
  to: Person[]
  cc: Person[]
  date: string
  html: string
  text: string
  /** It is a web page that was saved as one file, and so has no sender to quote others. */
  isPage?: boolean
  attachments: { name: string; bytes: Uint8Array }[]
}

export async function draftOf(message: Message, hidden: HiddenContent, readEnclosed: ReadEnclosed): Promise<Draft> {
  const { subject, from, to, cc, date } = message
  const fields = { From: namesOf([from]), To: namesOf(to), Cc: namesOf(cc), Date: date }
  const sections: DraftBlock[][] = [
    [{ kind: 'heading', text: subject }],
    Object.entries(fields).map(([name, value]) => ({ kind: 'paragraph', text: value && `${name}: ${value}` })),
    bodyOf(message, hidden),
  ]
  const count = createTextMeter()
  const problems: string[] = []
  for (const attachment of message.attachments) {
    const name = shorten(cleanLine(attachment.name), 200)
    const draft = await readEnclosed(name, attachment.bytes)
    if (!draft.ok) problems.push(`The attachment "${name}" was not read. ${draft.reason.split(/(?<=\.) /)[0]}`)
    else {
      if (draft.warning) problems.push(`In the attachment "${name}": ${draft.warning}`)
      for (const { text } of draft.blocks) count(text.length)
      const own = draft.format === 'eml' || draft.format === 'msg' ? underSender(draft) : draft.blocks
      // Its pages and rows are not the message's.
      const blocks = own.map((block) => ({ ...block, page: undefined, sheet: undefined, row: undefined }))
      sections.push([{ kind: 'heading', text: `Attachment: ${name}` }], blocks)
    }
  }
  return {
    ok: true,
    title: subject || null,
    blocks: sections.flat(),
    warning: warningOf(problems),
    credits: creditsFrom([from.name ?? ''], date),
  }
}

/** The blocks of a message that stands among others, so that each of its passages names its sender and date. */
export function underSender({ title, blocks: [, from, ...rest], credits }: Draft): DraftBlock[] {
  const name = from?.text.replace(/^From: | <[^<>]*>$/g, '') || 'Unknown sender'
  const sender = [name, credits?.published].filter(Boolean).join(', ')
  const ownHeading = rest.findIndex(({ kind }) => kind === 'heading')
  return [
    { kind: 'heading', text: [sender, title].filter(Boolean).join(': ') },
    ...(from ? [from] : []),
    ...rest.map((block, index) => (ownHeading >= 0 && index >= ownHeading ? { attribution: sender, ...block } : block)),
  ]
}

export function warningOf(problems: readonly string[]): string | undefined {
  const more = problems.length > MOST_NAMED ? [`There was trouble with ${problems.length - MOST_NAMED} more.`] : []
  return [...problems.slice(0, MOST_NAMED), ...more].join(' ') || undefined
}

/** HTML keeps tables and paragraphs, and the plain part is often a stub; but either may be the empty one. */
function bodyOf({ html, text, isPage }: Message, hidden: HiddenContent): DraftBlock[] {
  const hiddenBefore = hidden.wordCount
  const rich = html === '' ? [] : isPage ? wholeTextOf(html, hidden) : htmlBodyOf(html, hidden)
  // The plain part is made from the HTML, so it has what that hides.
  if (hidden.wordCount > hiddenBefore) return rich
  const length = rich.reduce((sum, block) => sum + block.text.length, 0)
  return length > text.replace(/https?:\S+|\s+/g, '').length / 4 ? rich : plainBodyOf(text)
}

function namesOf(people: readonly Person[]): string {
  return people.map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address)).join(', ')
}
