import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { readHead, signedFormatOf } from '../bytes/identify'
import type { Paged } from '../paged'
import { failure } from '../reader'
import { openPicture } from '../readers/image/picture'
import { openPdf, type ByteSource } from '../readers/pdf/file'
import { offerSystemFonts } from '../readers/pdf/system-fonts'
import type { ParseFailure } from '../types'

/** A large PDF is read from disk as its pages are asked for. */
export async function openPaged(path: string, password: string | null): Promise<(Paged & { ok: true }) | ParseFailure> {
  const format = signedFormatOf(await readHead(path))?.id
  if (format === 'image') return openPicture(await readFile(path))
  if (format !== 'pdf') return failure('unsupported', 'Only PDFs and images have pages to show.')
  const file = await openPdf(sourceAt(path), password)
  if (file.ok) offerSystemFonts(file.pdfium)
  return file
}

/** The file is open only while it is being read, so that it can be deleted at any time. */
function sourceAt(path: string): ByteSource {
  function withFile<Result>(use: (descriptor: number) => Result): Result {
    const descriptor = openSync(path, 'r')
    try {
      return use(descriptor)
    } finally {
      closeSync(descriptor)
    }
  }
  return {
    size: withFile((descriptor) => fstatSync(descriptor).size),
    read: (target, position) => void withFile((descriptor) => readSync(descriptor, target, 0, target.length, position)),
  }
}
