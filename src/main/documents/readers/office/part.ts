import { posix } from 'node:path'
import { resolvePart, type Archive } from '../zip/archive'
import { propertiesOf, type Properties } from '../zip/properties'
import { childrenOf, parseXml, type Consumers, type XmlElement } from '../xml/tree'

type Link = XmlElement['attributes']

/** One XML file of an Office document, with its links to others. */
export interface Part {
  path: string
  read(): Uint8Array
  parse(consumers?: Consumers): XmlElement
  linked(id: string | undefined): Part | undefined
  /** Where a link leads that is not to another part. */
  targetOf(id: string | undefined): string | undefined
  /** The parts that it links to by a type that ends in this word. */
  related(type: string): Part[]
}

/** The empty path is the document as a whole. */
export function openPart(archive: Archive, path: string): Part {
  const linksPath = posix.join(posix.dirname(path), '_rels', `${posix.basename(path)}.rels`)
  let links: Map<string | undefined, Link> | undefined

  function linksById(): Map<string | undefined, Link> {
    const listed = (): XmlElement[] => (archive.has(linksPath) ? childrenOf(parseXml(archive.read(linksPath))) : [])
    return (links ??= new Map(listed().map(({ attributes }) => [attributes.Id, attributes])))
  }

  function follow(link: Link | undefined): Part | undefined {
    const target = link && resolvePart(path, link.Target ?? '')
    return target !== undefined && archive.has(target) ? openPart(archive, target) : undefined
  }

  return {
    path,
    read: () => archive.read(path),
    parse: (consumers) => parseXml(archive.read(path), consumers),
    linked: (id) => follow(linksById().get(id)),
    targetOf: (id) => linksById().get(id)?.Target,
    related: (type) =>
      [...linksById().values()].flatMap((link) => (link.Type?.endsWith(`/${type}`) && follow(link)) || []),
  }
}

/** The part that holds or lists the content, and what the file says of itself. */
export function openPackage(archive: Archive): Properties & { main: Part } {
  const whole = openPart(archive, '')
  const [main] = whole.related('officeDocument')
  if (!main) throw new Error('its main part is missing')
  return { main, ...propertiesOf(whole.related('core-properties')[0]?.parse()) }
}
