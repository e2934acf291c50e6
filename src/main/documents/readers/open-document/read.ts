import type { HiddenContent } from '../../hidden'
import { createTextMeter } from '../../limits'
import { failure, type Draft } from '../../reader'
import type { ParseFailure } from '../../types'
import { slidesDraft } from '../slides'
import { workbookDraft } from '../tabular/sheet'
import { resolvePart, type Archive } from '../zip/archive'
import { propertiesOf } from '../zip/properties'
import { childAt, childrenOf, findAll, parseXml, type XmlElement } from '../xml/tree'
import { blocksIn, type Context } from './blocks'
import { slideOf } from './presentation'
import { controlsIn } from './runs'
import { sheetsOf } from './spreadsheet'
import { stylesOf } from './styles'

export function read(archive: Archive, hidden: HiddenContent): Draft | ParseFailure {
  const manifest = parseXml(archive.read('META-INF/manifest.xml'))
  if (findAll(manifest, 'encryption-data').length > 0) {
    return failure('unsupported', 'The file is protected by a password. Open it and save a copy without one.')
  }
  const optional = (path: string): Uint8Array => (archive.has(path) ? archive.read(path) : new Uint8Array())
  const { title, ...declared } = propertiesOf(parseXml(optional('meta.xml')))
  const common = parseXml(optional('styles.xml'))
  const count = createTextMeter()
  const embedded = (object: XmlElement): XmlElement | undefined => {
    const { href } = object.attributes
    return href ? parseXml(optional(resolvePart('', `${href}/content.xml`))) : childrenOf(object)[0]
  }
  if (Buffer.from(optional('mimetype')).includes('spreadsheet')) {
    const sheets = sheetsOf(archive.read('content.xml'), common, hidden, count)
    return { ...workbookDraft(sheets, hidden, count), format: 'ods', title, ...declared }
  }
  const content = parseXml(archive.read('content.xml'))
  const styles = stylesOf([common, content])
  const controls = new Map(controlsIn(content))
  const context: Context = {
    archive,
    styles,
    controls,
    embedded,
    look: { background: undefined },
    titles: [],
    hidden,
    count,
  }
  const presentation = childAt(content, 'body', 'presentation')
  if (presentation) {
    const masters = findAll(common, 'master-page')
    const draft = slidesDraft(
      childrenOf(presentation, 'page').map((page) => slideOf(page, masters, context)),
      hidden,
    )
    return { ...draft, format: 'odp', title: draft.title ?? title, ...declared }
  }
  const body = childAt(content, 'body', 'text')
  if (!body) {
    return failure(
      'unsupported',
      'Of OpenDocument files, only texts, spreadsheets and slides are read. Export it as PDF.',
    )
  }
  const blocks = blocksIn(body, { ...context, look: { background: styles.pageColour() } })
  const first = blocks.find(({ picture }) => !picture)
  const opening = first?.kind === 'heading' ? first.text : null
  return { ok: true, format: 'odt', title: context.titles[0] ?? title ?? opening, blocks, ...declared }
}
