import { NO_FILL, topFill, WHITE, type Colour } from '../colours'
import { styleChain } from '../style-chain'
import { childAt, childrenOf, findAll, type XmlElement } from '../xml/tree'

/** How text looks. Each element passes its own on to those inside it. */
export interface Look {
  font?: string
  colour?: Colour
  background: Colour
  isRaised?: boolean
  isStruck?: boolean
}

export interface Styles {
  /** A style, then those that it inherits from. */
  chainOf(name: string | undefined): XmlElement[]
  /** A setting among properties of one kind, such as `text-position` among those of `text`. */
  settingOf(name: string | undefined, kind: string, setting: string): string | undefined
  listStyle(name: string | undefined): XmlElement | undefined
  /** The font that a style's or a bullet's `text-properties` name. */
  fontIn(properties: XmlElement | undefined): string | undefined
  /** The fill that a style gives what it is applied to, or null if it states none. */
  fillOf(name: string | undefined): Colour | null
  lookOf(name: string | undefined, outer: Look): Look
  /** Unknown if the pages have a colour, or a picture or a shape may lie behind their text. */
  pageColour(): Colour
}

export function stylesOf(roots: readonly XmlElement[]): Styles {
  const all = (kind: string): XmlElement[] => roots.flatMap((root) => findAll(root, kind))
  const byName = (kind: string): Map<string, XmlElement> =>
    new Map(all(kind).map((style) => [style.attributes.name ?? '?', style]))
  const styles = byName('style')
  const lists = byName('list-style')
  const faces = byName('font-face')

  function chainOf(name: string = ''): XmlElement[] {
    return styleChain(styles.get(name), ({ attributes }) => styles.get(attributes['parent-style-name'] ?? ''))
  }

  function fontIn(properties: XmlElement | undefined): string | undefined {
    const { 'font-name': name, 'font-family': family } = properties?.attributes ?? {}
    return faces.get(name ?? '')?.attributes['font-family'] ?? name ?? family
  }

  function fillOf(name: string | undefined): Colour | null {
    const stated = chainOf(name)
      .map((style) =>
        childrenOf(style)
          .map(fillIn)
          .filter((fill) => fill !== null),
      )
      .find((fills) => fills.length > 0)
    return stated ? topFill(...stated) : null
  }

  function ownLook(name: string): Partial<Look> {
    const look: Partial<Look> = {}
    for (const style of chainOf(name).toReversed()) {
      const properties = childAt(style, 'text-properties')
      const {
        color,
        'text-position': position,
        'text-line-through-style': line,
        ...rest
      } = properties?.attributes ?? {}
      if (fontIn(properties)) look.font = fontIn(properties)
      if (color) look.colour = color.slice(1)
      if (rest['use-window-font-color'] === 'true' || rest['text-outline'] === 'true') look.colour = undefined
      if (position) look.isRaised = /^(?:super|[1-9])/.test(position)
      const strike = line ?? rest['text-line-through-type']
      if (strike) look.isStruck = strike !== 'none'
    }
    const fill = fillOf(name)
    return fill === null || fill === NO_FILL ? look : { ...look, background: fill }
  }

  const looks = new Map([...styles.keys()].map((name) => [name, ownLook(name)]))
  return {
    chainOf,
    fontIn,
    fillOf,
    settingOf: (name, kind, setting) =>
      chainOf(name)
        .map((style) => childAt(style, `${kind}-properties`)?.attributes[setting])
        .find(Boolean),
    listStyle: (name = '') => lists.get(name),
    lookOf: (name, outer) => (name ? { ...outer, ...looks.get(name) } : outer),
    pageColour() {
      const fills = [
        ...all('page-layout-properties'),
        ...all('drawing-page-properties'),
        ...all('header-footer-properties'),
      ].map(fillIn)
      const isPlain = fills.every((fill) => fill === null || fill === NO_FILL || fill?.toUpperCase() === WHITE)
      const hasBackdrop = all('graphic-properties').some(({ attributes }) => attributes['run-through'] === 'background')
      return isPlain && !hasBackdrop ? WHITE : undefined
    },
  }
}

function fillIn(properties: XmlElement): Colour | null {
  const { fill, 'fill-color': colour, 'background-color': background } = properties.attributes
  if (childAt(properties, 'background-image')?.attributes.href) return undefined
  if (fill && fill !== 'none') return fill === 'solid' ? colour?.slice(1) : undefined
  if (background && background !== 'transparent') return background.slice(1)
  // A colour alone changes a fill that is inherited.
  return fill || background ? NO_FILL : colour ? undefined : null
}
