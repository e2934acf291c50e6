import { decodeXML } from 'entities'

const LONGEST_PACKET = 256 * 1024
const MOST_PACKETS = 200

/** Looks up a field, such as `prism:doi`, which may hold a list. */
export type Xmp = (field: string) => string[]

/**
 * The XMP packets that name a publication, the latest first. PDFium does not offer them, but they are stored unpacked so
 * that any program can find them. A picture may bring one of its own, so what they say must be borne out.
 */
export function publicationsIn(bytes: Uint8Array): Xmp[] {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const packets: string[] = []
  for (let at = file.indexOf('<x:xmpmeta'); at >= 0 && packets.length < MOST_PACKETS;) {
    const rest = file.subarray(at, at + LONGEST_PACKET)
    packets.unshift(rest.toString('utf8', 0, Math.max(0, rest.indexOf('</x:xmpmeta>'))))
    at = file.indexOf('<x:xmpmeta', at + 1)
  }
  return packets
    .filter((packet) => /dc:creator|:doi\b|prism:/.test(packet))
    .map((packet) => (field) => valuesIn(packet, field))
}

function valuesIn(packet: string, field: string): string[] {
  const match = new RegExp(`<${field}(?: [^>]*)?>([^]{0,20000}?)</${field}>|\\s${field}="([^"]*)"`, 'i').exec(packet)
  return (match?.[1] ?? match?.[2] ?? '').split(/<[^>]*>/).flatMap((value) => decodeXML(value).trim() || [])
}
