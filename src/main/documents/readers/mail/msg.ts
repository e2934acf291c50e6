import { decompressRTF } from '@kenjiuno/decompressrtf'
import library, { type FieldsData } from '@kenjiuno/msgreader'
import iconv from 'iconv-lite'
import PostalMime from 'postal-mime'
import { deEncapsulateSync } from 'rtf-stream-parser'
import { decodeMarkup } from '../../bytes/decode'
import type { HiddenContent } from '../../hidden'
import type { Draft, ReadEnclosed, ReaderInput } from '../../reader'
import { limitSteps } from '../legacy/compound-file'
import { draftOf, type Person } from './message'

/** The package is CommonJS, so the bundle's default import is all of its exports. */
const MsgReader = (library as unknown as { default?: typeof library }).default ?? library

/** An Outlook message. */
export async function read(
  { bytes, encoding }: ReaderInput,
  hidden: HiddenContent,
  readEnclosed: ReadEnclosed,
): Promise<Draft> {
  const { messageCodepage, internetCodepage } = open(bytes).getFileData()
  // Older messages are not in Unicode, and name their code page only among their fields.
  const named = [encoding, `cp${messageCodepage}`, `cp${internetCodepage}`]
  const file = open(bytes, named.find((name) => name && iconv.encodingExists(name)) ?? 'cp1252')
  const fields = file.getFileData()
  const recipients = (type: FieldsData['recipType']): Person[] =>
    (fields.recipients ?? [])
      .filter(({ recipType = 'to' }) => recipType === type)
      .map(({ name, smtpAddress, email }) => personOf(name, smtpAddress ?? email))
  // The header has the sender's own time zone, and so their day.
  const { headers } = await PostalMime.parse(fields.headers?.trimStart() ?? '')
  const date = headers.find(({ key }) => key === 'date')?.value
  const html = fields.bodyHtml ?? (fields.html ? decodeMarkup(fields.html) : htmlIn(fields.compressedRtf))
  const message = {
    subject: fields.subject ?? '',
    from: personOf(fields.senderName, fields.senderSmtpAddress ?? fields.senderEmail),
    to: recipients('to'),
    cc: recipients('cc'),
    date: date ?? fields.clientSubmitTime ?? fields.messageDeliveryTime ?? '',
    html,
    text: fields.body ?? '',
    attachments: (fields.attachments ?? [])
      .filter((one) => !isDecoration(one, html))
      .map((one) => ({
        name: one.innerMsgContent ? `${one.name ?? 'unnamed'}.msg` : (one.fileName ?? one.fileNameShort ?? 'unnamed'),
        bytes: one.innerMsgContent || one.dataId !== undefined ? file.getAttachment(one).content : new Uint8Array(),
      })),
  }
  const draft = await draftOf(message, hidden, readEnclosed)
  const isUnread = html === '' && message.text === '' && fields.compressedRtf !== undefined
  const warnings = [isUnread && 'The text of the message was not read. Save it from Outlook as PDF.', draft.warning]
  return { ...draft, format: 'msg', warning: warnings.filter(Boolean).join(' ') || undefined }
}

function open(bytes: Uint8Array, ansiEncoding?: string): InstanceType<typeof MsgReader> {
  const file = new MsgReader(new Uint8Array(bytes).buffer)
  file.parserConfig = { ansiEncoding }
  limitSteps(Reflect.get(file, 'reader'), bytes.length)
  return file
}

/** Exchange's own addresses are paths, which tell a reader nothing. */
function personOf(name: string | undefined, address: string | undefined): Person {
  return { name, address: address?.includes('@') && address !== name ? address : undefined }
}

function isDecoration({ attachmentHidden, pidContentId, attachMimeTag = 'image/' }: FieldsData, html: string): boolean {
  const isInBody = attachmentHidden === true || (pidContentId !== undefined && html.includes(`cid:${pidContentId}`))
  return isInBody && attachMimeTag.startsWith('image/')
}

/** Outlook mostly keeps a message's HTML wrapped in compressed RTF. Empty where it holds none. */
function htmlIn(compressed: Uint8Array | undefined): string {
  if (!compressed) return ''
  try {
    // The library trusts the length that the data states.
    if (Buffer.from(compressed).readUInt32LE() > compressed.length) return ''
    const rtf = Buffer.from(decompressRTF([...compressed]))
    return String(deEncapsulateSync(rtf, { decode: iconv.decode, mode: 'html', warn: () => undefined }).text)
  } catch {
    return ''
  }
}
