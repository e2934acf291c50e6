import { decodeXML } from 'entities'
import { doiIn, isoDateOf } from '../../identity/fields'
import type { FileProperties } from '../../reader'

const LONGEST_PACKET = 256 * 1024
const MOST_PACKETS = 200

/** The XMP packets that name a publication, the latest first, and then the `author` of the information dictionary. */
export function propertiesOf(bytes: Uint8Array, author: string): FileProperties[] {
  const namesIn = (field: string): string[] => field.split(/[;,&]| and /)
  const publications = packetsIn(bytes)
    .filter((packet) => /dc:creator|:doi\b|prism:/.test(packet))
    .map((packet) => {
      const values = (...fields: string[]): string[] => fields.flatMap((field) => valuesIn(packet, field))
      return {
        title: values('dc:title')[0],
        authors: values('dc:creator').flatMap(namesIn),
        doi: values('prism:doi', 'pdfx:doi', 'crossmark:doi').map(doiIn).find(Boolean),
        published: values('prism:publicationDate', 'prism:coverDate').map(isoDateOf).find(Boolean),
      }
    })
  // An organisation's name may hold a comma or an "and".
  return [...publications, { authors: namesIn(author) }, { authors: [author] }]
}

/** PDFium does not offer XMP, but it is stored unpacked so that any program can find it. */
function packetsIn(bytes: Uint8Array): string[] {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const packets: string[] = []
  for (let at = file.indexOf('<x:xmpmeta'); at >= 0 && packets.length < MOST_PACKETS;) {
    const rest = file.subarray(at, at + LONGEST_PACKET)
    packets.unshift(rest.toString('utf8', 0, Math.max(0, rest.indexOf('</x:xmpmeta>'))))
    at = file.indexOf('<x:xmpmeta', at + 1)
  }
  return packets
}

function valuesIn(packet: string, field: string): string[] {
  const match = new RegExp(`<${field}(?: [^>]*)?>([^]{0,20000}?)</${field}>|\\s${field}="([^"]*)"`, 'i').exec(packet)
  return (match?.[1] ?? match?.[2] ?? '').split(/<[^>]*>/).flatMap((value) => decodeXML(value).trim() || [])
}
