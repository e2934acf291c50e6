import { NO_FILL, topFill, WHITE, type Colour } from '../colours'
import type { Frame, Shape, Slide } from '../slides'
import { childAt, childrenOf, type XmlElement } from '../xml/tree'
import { blocksIn, type Context } from './blocks'

const SHAPE = /^(?:frame|custom-shape|g|a|rect|ellipse|circle|polygon|path|caption|line|connector|control)$/
const FURNITURE = /^(?:page-number|date-time|footer|header)$/
const POINTS_IN: Partial<Record<string, number>> = { cm: 72 / 2.54, mm: 72 / 25.4, in: 72, pc: 12, px: 0.75 }

export function slideOf(page: XmlElement, masters: readonly XmlElement[], context: Context): Slide {
  const { styles } = context
  const master = masters.find(({ attributes }) => attributes.name === page.attributes['master-page-name'])
  const fillOf = (one: XmlElement | undefined): Colour => {
    const fill = styles.fillOf(one?.attributes['style-name'])
    return fill === null ? NO_FILL : fill
  }

  function shapeOf(element: XmlElement): Shape {
    const { class: role = '', display = 'always' } = element.attributes
    const isGraphic = childrenOf(element).some(({ name }) => /^(?:image|object|table)/.test(name))
    return {
      frame: frameOf(element),
      fill: isGraphic ? undefined : /^(?:line|connector)$/.test(element.name) ? NO_FILL : fillOf(element),
      role: role === 'title' ? role : FURNITURE.test(role) ? 'furniture' : undefined,
      isHidden: display === 'none' || display === 'printer',
      members: /^[ga]$/.test(element.name) ? shapesIn(element).map(shapeOf) : undefined,
      blocks(isUnseenOnSlide) {
        return blocksIn({ ...page, children: [element] }, { ...context, isUnseenOnSlide })
      },
    }
  }

  return {
    isHidden: styles.settingOf(page.attributes['style-name'], 'drawing-page', 'visibility') === 'hidden',
    background: topFill(fillOf(page), fillOf(master), WHITE),
    backdrop: shapesIn(master)
      .filter(({ attributes }) => !attributes.class)
      .map(shapeOf),
    shapes: shapesIn(page).map(shapeOf),
    notes: () =>
      shapesIn(childAt(page, 'notes'))
        .filter(({ attributes }) => !FURNITURE.test(attributes.class ?? ''))
        .flatMap((shape) => blocksIn(shape, context)),
    comments: childrenOf(page, 'annotation').map((comment) =>
      blocksIn(comment, context)
        .map(({ text }) => text)
        .join(' '),
    ),
  }
}

function shapesIn(parent: XmlElement | undefined): XmlElement[] {
  return childrenOf(parent).filter(({ name }) => SHAPE.test(name))
}

function frameOf({ attributes }: XmlElement): Frame | undefined {
  // A shape that is turned has its corner in its transform.
  const [, movedX, movedY] = /translate ?\((\S+) (\S+)\)/.exec(attributes.transform ?? '') ?? []
  const { x = movedX, y = movedY, width, height } = attributes
  const [left, top] = [pointsOf(x), pointsOf(y)]
  const [right, bottom] = [left + pointsOf(width), top + pointsOf(height)]
  return Number.isFinite(right + bottom) ? { x: [left, right], y: [top, bottom] } : undefined
}

function pointsOf(length: string = ''): number {
  return Number.parseFloat(length) * (POINTS_IN[length.slice(-2)] ?? 1)
}
