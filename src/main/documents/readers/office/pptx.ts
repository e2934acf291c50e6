import type { HiddenContent } from '../../hidden'
import { createTextMeter, type Meter } from '../../limits'
import type { Draft } from '../../reader'
import { NO_FILL, WHITE, type Colour } from '../colours'
import { frameWithin, slidesDraft, type Frame, type Shape, type Slide } from '../slides'
import type { Archive } from '../zip/archive'
import { childAt, childrenOf, findAll, textOf, type XmlElement } from '../xml/tree'
import { graphicBlocks, paragraphsIn } from './drawing'
import { isHiddenShape, isOn, shownChildrenOf } from './markup'
import { openPackage, type Part } from './part'
import { colourIn, fillIn, themeOf, type Theme } from './theme'

const ROLES: Partial<Record<string, Shape['role']>> = {
  title: 'title',
  ctrTitle: 'title',
  sldNum: 'furniture',
  dt: 'furniture',
  ftr: 'furniture',
  hdr: 'furniture',
}
const SHAPE = /^(?:sp|grpSp|pic|graphicFrame)$/
/** The first of a theme's backgrounds, which is one plain colour. */
const PLAIN_BACKGROUND = '1001'

/** A slide's layout and that layout's master. */
interface Template {
  layout: XmlElement | undefined
  master: XmlElement | undefined
  theme: Theme
}

interface Context extends Template {
  part: Part
  hidden: HiddenContent
  count: Meter
}

export function read(archive: Archive, hidden: HiddenContent): Draft {
  const { main, title, ...declared } = openPackage(archive)
  const count = createTextMeter()
  const templates = new Map<string | undefined, Template>()
  // The parts' names keep the order in which slides were made, not that in which they are shown.
  const slides = childrenOf(childAt(main.parse(), 'sldIdLst'))
    .values()
    .map(({ attributes }, index) => {
      const part = main.linked(attributes.id)
      if (!part) throw new Error(`slide ${index + 1} is missing`)
      const [layout] = part.related('slideLayout')
      const template = templates.get(layout?.path) ?? templateOf(layout)
      templates.set(layout?.path, template)
      return slideOf({ ...template, part, hidden, count })
    })
  const draft = slidesDraft(slides, hidden)
  return { ...draft, format: 'pptx', title: draft.title ?? title, ...declared }
}

function templateOf(layout: Part | undefined): Template {
  const master = layout?.related('slideMaster')[0]
  return { layout: layout?.parse(), master: master?.parse(), theme: themeOf(master) }
}

function slideOf(outer: Context): Slide {
  const { part, layout, master, hidden } = outer
  const root = part.parse()
  const names = [root, layout].map((one) => childAt(one, 'clrMapOvr', 'overrideClrMapping')).find(Boolean)
  const theme: Theme = (name) => outer.theme((names ?? childAt(master, 'clrMap'))?.attributes[name] ?? name)
  const context = { ...outer, theme }
  const background = [root, layout, master].map((one) => childAt(one, 'cSld', 'bg')).find(Boolean)
  return {
    isHidden: !isOn(root.attributes.show ?? 'true'),
    background: background ? backgroundOf(background, theme) : WHITE,
    backdrop: [master, layout]
      .flatMap(shapesOn)
      .filter((shape) => !placeholderOf(shape))
      .map((shape) => shapeOf(shape, context)),
    shapes: shapesOn(root).map((shape) => shapeOf(shape, context)),
    notes: () =>
      part
        .related('notesSlide')
        .flatMap((notes) => shapesOn(notes.parse()))
        .filter((shape) => ROLES[placeholderOf(shape)?.type ?? ''] !== 'furniture')
        .flatMap((shape) => {
          const blocks = paragraphsIn(shape)
          return isHiddenShape(shape) && hidden.leavesOutText(blocks.map(({ text }) => text).join(' ')) ? [] : blocks
        }),
    comments: part.related('comments').flatMap((comments) => childrenOf(comments.parse(), 'cm').flatMap(threadOf)),
  }
}

function backgroundOf(background: XmlElement, theme: Theme): Colour {
  const reference = childAt(background, 'bgRef')
  if (reference) return reference.attributes.idx === PLAIN_BACKGROUND ? colourIn(reference, theme) : undefined
  return fillIn(childAt(background, 'bgPr'), theme) ?? undefined
}

/** An old comment has plain text. A modern one has paragraphs, and replies. */
function threadOf(comment: XmlElement): string[] {
  const paragraphs = paragraphsIn(childAt(comment, 'txBody')).map(({ text }) => text)
  const replies = childrenOf(childAt(comment, 'replyLst')).flatMap(threadOf)
  return [[textOf(childAt(comment, 'text')), ...paragraphs].join(' '), ...replies]
}

function shapesOn(slide: XmlElement | undefined): XmlElement[] {
  return membersOf(childAt(slide, 'cSld', 'spTree'))
}

function membersOf(group: XmlElement | undefined): XmlElement[] {
  return shownChildrenOf(group).filter(({ name }) => SHAPE.test(name))
}

/** `toSlide` undoes the measures of the groups around it. */
function shapeOf(element: XmlElement, context: Context, toSlide: (frame: Frame) => Frame = (frame) => frame): Shape {
  const { part, theme, hidden, count } = context
  const chain = [element, ...placeholdersBehind(element, context)]
  const transform = chain
    .map((one) => childAt(childAt(one, 'spPr') ?? childAt(one, 'grpSpPr') ?? one, 'xfrm'))
    .find(Boolean)
  const [own, inner] = [frameOf(transform, 'off', 'ext'), frameOf(transform, 'chOff', 'chExt')]
  const fromGroup = own && inner ? (frame: Frame): Frame => toSlide(frameWithin(frame, inner, own)) : toSlide
  return {
    frame: own && toSlide(own),
    fill: element.name === 'sp' ? fillOf(chain, theme) : undefined,
    role: ROLES[placeholderOf(element)?.type ?? ''],
    isHidden: isHiddenShape(element),
    members: element.name === 'grpSp' ? membersOf(element).map((one) => shapeOf(one, context, fromGroup)) : undefined,
    blocks(isUnseen) {
      const setting = { part, colours: { theme, hidden, isUnseen } }
      const picture = childAt(element, 'blipFill')
      if (picture) return graphicBlocks(picture, setting, count)
      if (element.name !== 'graphicFrame') return paragraphsIn(childAt(element, 'txBody') ?? element, setting)
      return childrenOf(childAt(element, 'graphic', 'graphicData')).flatMap((one) => graphicBlocks(one, setting, count))
    },
  }
}

function frameOf(transform: XmlElement | undefined, corner: string, size: string): Frame | undefined {
  const { x, y } = childAt(transform, corner)?.attributes ?? {}
  const { cx, cy } = childAt(transform, size)?.attributes ?? {}
  const [left, top, width, height] = [Number(x), Number(y), Number(cx), Number(cy)]
  return Number.isFinite(left + top + width + height) ? { x: [left, left + width], y: [top, top + height] } : undefined
}

function fillOf(chain: readonly XmlElement[], theme: Theme): Colour {
  for (const shape of chain) {
    const fill = fillIn(childAt(shape, 'spPr'), theme)
    if (fill !== null) return fill
    if (Number(childAt(shape, 'style', 'fillRef')?.attributes.idx) > 0) return undefined
  }
  return NO_FILL
}

function placeholderOf(shape: XmlElement): XmlElement['attributes'] | undefined {
  const properties = childrenOf(shape).find(({ name }) => name.startsWith('nv'))
  return findAll(properties, 'ph')[0]?.attributes
}

/** A placeholder takes what it does not state from the layout's of the same number, and that from the master's of its kind. */
function placeholdersBehind(shape: XmlElement, { layout, master }: Template): XmlElement[] {
  const own = placeholderOf(shape)
  if (!own) return []
  const kindOf = ({ type = '' }: XmlElement['attributes']): string =>
    ROLES[type] === 'furniture' ? type : (ROLES[type] ?? 'body')
  const find = (
    root: XmlElement | undefined,
    matches: (other: XmlElement['attributes']) => boolean,
  ): XmlElement | undefined =>
    shapesOn(root).find((candidate) => {
      const other = placeholderOf(candidate)
      return other && matches(other)
    })
  return [
    find(layout, ({ idx = '0' }) => idx === (own.idx ?? '0')),
    find(master, (other) => kindOf(other) === kindOf(own)),
  ].filter((found) => found !== undefined)
}
