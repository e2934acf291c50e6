import { createHash } from 'node:crypto'
import { PDFDocument, PDFHexString, StandardFonts } from 'pdf-lib'

/** The padding that the PDF standard gives for passwords. */
const PAD = Buffer.from('28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a', 'hex')
const PERMISSIONS = -4

/** A page with one line of plain text, under the standard's oldest encryption. */
export async function lockedPdf(line: string, password: string): Promise<Uint8Array> {
  const pdf = await PDFDocument.create({ updateMetadata: false })
  const { context } = pdf
  const [owner, id, permissions] = [Buffer.alloc(32, 1), Buffer.alloc(16, 2), Buffer.alloc(4)]
  permissions.writeInt32LE(PERMISSIONS)
  const key = md5(Buffer.concat([Buffer.from(password), PAD]).subarray(0, 32), owner, permissions, id).subarray(0, 5)

  const page = pdf.addPage([612, 792])
  const font = page.node.newFontDictionary('F', (await pdf.embedFont(StandardFonts.Helvetica)).ref)
  const ref = context.nextRef()
  const streamKey = md5(key, Buffer.from([ref.objectNumber, 0, 0, 0, 0])).subarray(0, 10)
  context.assign(
    ref,
    context.stream(rc4(streamKey, Buffer.from(`BT ${font.asString()} 11 Tf 72 700 Td (${line}) Tj ET`))),
  )
  page.node.set(context.obj('Contents'), ref)

  const hex = (bytes: Buffer): PDFHexString => PDFHexString.of(bytes.toString('hex'))
  context.trailerInfo.ID = context.obj([hex(id), hex(id)])
  context.trailerInfo.Encrypt = context.obj({
    Filter: 'Standard',
    V: 1,
    R: 2,
    P: PERMISSIONS,
    O: hex(owner),
    U: hex(rc4(key, PAD)),
  })
  return pdf.save({ useObjectStreams: false })
}

function md5(...parts: Buffer[]): Buffer {
  return createHash('md5').update(Buffer.concat(parts)).digest()
}

/** Node no longer offers this cipher. */
function rc4(key: Buffer, bytes: Buffer): Buffer {
  const state = Array.from({ length: 256 }, (_, index) => index)
  const swap = (a: number, b: number): unknown => ([state[a], state[b]] = [state[b]!, state[a]!])
  for (let i = 0, j = 0; i < 256; i++) swap(i, (j = (j + state[i]! + key[i % key.length]!) % 256))
  let [i, j] = [0, 0]
  return Buffer.from(
    bytes.map((byte) => {
      i = (i + 1) % 256
      swap(i, (j = (j + state[i]!) % 256))
      return byte ^ state[(state[i]! + state[j]!) % 256]!
    }),
  )
}
