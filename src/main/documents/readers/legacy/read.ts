import type { HiddenContent } from '../../hidden'
import { failure, type Draft, type ReadEnclosed, type ReaderInput } from '../../reader'
import type { ParseFailure } from '../../types'
import { ENCRYPTED, tooOld, type Streams } from './binary'
import { streamsOf } from './compound-file'
import { read as readDoc } from './doc'
import { read as readPpt } from './ppt'
import { read as readXls } from './xls'

/** Office's old container. Its streams tell a message, a document, a workbook and slides apart. */
export async function read(
  input: ReaderInput,
  hidden: HiddenContent,
  readEnclosed: ReadEnclosed,
): Promise<Draft | ParseFailure> {
  const container = streamsOf(input.bytes)
  const streams: Streams = (name) => Buffer.from(container.get(name.toLowerCase())?.() ?? [])
  const holds = (name: string): boolean => container.has(name.toLowerCase())
  if (holds('__properties_version1.0')) return (await import('../mail/msg')).read(input, hidden, readEnclosed)
  // The container also wraps today's files once they have a password.
  if (holds('EncryptedPackage')) return ENCRYPTED
  if (holds('WordDocument')) return readDoc(streams, hidden)
  if (holds('PowerPoint Document')) return readPpt(streams, hidden)
  if (holds('Workbook')) return readXls(streams, hidden)
  if (holds('Book')) return tooOld('Excel', 'xlsx')
  return failure('unsupported', 'The file is in an old binary format. Open it in its program and save a copy as PDF.')
}
