import type { HiddenContent } from '../../hidden'
import { createTextMeter } from '../../limits'
import { failure, type Draft } from '../../reader'
import type { ParseFailure } from '../../types'
import { workbookBlocks } from '../sheet'
import type { Archive } from '../zip/archive'
import { propertiesOf } from '../zip/properties'
import { childAt, findAll, parseXml } from '../zip/xml'
import { sheetsOf } from './spreadsheet'
import { stylesOf } from './styles'
import { blocksIn } from './text'

export function read(archive: Archive, hidden: HiddenContent): Draft | ParseFailure {
  const manifest = parseXml(archive.read('META-INF/manifest.xml'))
  if (findAll(manifest, 'encryption-data').length > 0) {
    return failure('unsupported', 'The file is protected by a password. Open it and save a copy without one.')
  }
  const optional = (path: string): Uint8Array => (archive.has(path) ? archive.read(path) : new Uint8Array())
  const { title, ...declared } = propertiesOf(parseXml(optional('meta.xml')))
  const count = createTextMeter()
  if (Buffer.from(optional('mimetype')).includes('spreadsheet')) {
    const blocks = workbookBlocks(sheetsOf(archive.read('content.xml'), hidden, count), hidden, count)
    return { ok: true, format: 'ods', title, blocks, ...declared }
  }
  const content = parseXml(archive.read('content.xml'))
  const body = childAt(content, 'body', 'text')
  if (!body)
    return failure('unsupported', 'Of OpenDocument files, only texts and spreadsheets are read. Export it as PDF.')
  const titles: string[] = []
  const blocks = blocksIn(body, {
    styles: stylesOf([parseXml(optional('styles.xml')), content]),
    titles,
    hidden,
    count,
  })
  const opening = blocks[0]?.kind === 'heading' ? blocks[0].text : null
  return { ok: true, format: 'odt', title: titles[0] ?? title ?? opening, blocks, ...declared }
}
