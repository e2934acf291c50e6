import { posix } from 'node:path'
import { resolvePart, type Archive } from '../zip/archive'
import { childrenOf, parseXml, type Consumers, type XmlElement } from '../zip/xml'

/** One XML file of an Office document, with its links to others. */
export interface Part {
  path: string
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
  let links: XmlElement['attributes'][] | undefined

  function allLinks(): XmlElement['attributes'][] {
    links ??= archive.has(linksPath) ? childrenOf(parseXml(archive.read(linksPath))).map((link) => link.attributes) : []
    return links
  }

  function follow(isWanted: (link: XmlElement['attributes']) => boolean): Part[] {
    return allLinks()
      .filter(isWanted)
      .map(({ Target = '' }) => resolvePart(path, Target))
      .filter((target) => archive.has(target))
      .map((target) => openPart(archive, target))
  }

  return {
    path,
    parse: (consumers) => parseXml(archive.read(path), consumers),
    linked: (id) => follow(({ Id }) => Id === id)[0],
    targetOf: (id) => allLinks().find(({ Id }) => Id === id)?.Target,
    related: (type) => follow(({ Type = '' }) => Type.endsWith(`/${type}`)),
  }
}
