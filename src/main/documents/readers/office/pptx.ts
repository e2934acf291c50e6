import { createTextMeter, type Meter } from '../../limits'
import type { Draft, DraftBlock } from '../../reader'
import type { Archive } from '../zip/archive'
import { childAt, childrenOf, findAll, type XmlElement } from '../zip/xml'
import { graphicBlocks, paragraphsIn } from './drawing'
import { shownChildrenOf } from './markup'
import { openPackage } from './package'
import type { Part } from './part'

const TITLE = /^(?:title|ctrTitle)$/
const FURNITURE = /^(?:sldNum|dt|ftr|hdr)$/

export function read(archive: Archive): Draft {
  const { main, title, creditsIn } = openPackage(archive)
  const count = createTextMeter()
  // The parts' names keep the order in which slides were made, not that in which they are shown.
  const slides = childrenOf(childAt(main.parse(), 'sldIdLst')).map(({ attributes }) => main.linked(attributes.id))
  const blocks = slides.flatMap((slide, index) => {
    if (!slide) throw new Error(`slide ${index + 1} is missing`)
    return slideBlocks(slide, count).map((block) => ({ ...block, page: index + 1 }))
  })
  const opening = blocks.find(({ kind, page }) => kind === 'heading' && page === 1)?.text
  const credits = creditsIn(blocks.filter(({ page }) => page === 1))
  const pageCount = slides.length
  return { ok: true, format: 'pptx', title: opening ?? title, blocks, pageCount, pagesStandAlone: true, credits }
}

function slideBlocks(slide: Part, count: Meter): DraftBlock[] {
  const shapes = shapesOn(slide)
  const titles = shapes.filter((shape) => TITLE.test(roleOf(shape)))
  const furniture = shapes.filter((shape) => FURNITURE.test(roleOf(shape)))
  const content = shapes
    .filter((shape) => !TITLE.test(roleOf(shape)) && !FURNITURE.test(roleOf(shape)))
    .flatMap((shape) =>
      shape.name === 'graphicFrame'
        ? childrenOf(childAt(shape, 'graphic', 'graphicData')).flatMap((data) => graphicBlocks(data, slide, count))
        : paragraphsIn(shape),
    )
  const notes = slide
    .related('notesSlide')
    .flatMap(shapesOn)
    .filter((shape) => !FURNITURE.test(roleOf(shape)))
    .flatMap(paragraphsIn)
  const heading = titles.flatMap(paragraphsIn).map(({ text }) => text)
  return [
    ...(heading.length > 0 ? [{ kind: 'heading' as const, text: heading.join(' ') }] : []),
    ...content,
    ...notes.map((note, index) => (index === 0 ? { ...note, text: `Notes: ${note.text}` } : note)),
    ...furniture.flatMap(paragraphsIn).map(({ text }): DraftBlock => ({ kind: 'furniture', text })),
  ]
}

/** In the order that a screen reader follows. */
function shapesOn(slide: Part): XmlElement[] {
  const ungroup = (group: XmlElement | undefined): XmlElement[] =>
    shownChildrenOf(group).flatMap((shape) => (shape.name === 'grpSp' ? ungroup(shape) : shape))
  return ungroup(childAt(slide.parse(), 'cSld', 'spTree'))
}

function roleOf(shape: XmlElement): string {
  return findAll(childAt(shape, 'nvSpPr'), 'ph')[0]?.attributes.type ?? ''
}
