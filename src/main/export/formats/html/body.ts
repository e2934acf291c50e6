import { escapeUTF8 } from 'entities'
import { plainTextOf, runsRightToLeft } from '../../prepare/text'
import type { Inline, Part, Passage, Prepared } from '../../prepare/types'

/** What differs between a page of its own and text that is pasted into someone else's. */
export interface Medium {
  math(tex: string, isBlock: boolean): Child
  /** A link to an entry, which may show the passages that it stands for. */
  jump(text: string, id: string, passages: Passage[]): Child
  /** The attributes that give an element its look. */
  look(role: Role): Attributes
}

export type Role =
  | 'masthead'
  | 'credit'
  | 'aside'
  | 'doubted'
  | 'flag'
  | 'accepted'
  | 'table'
  | 'cell'
  | 'figure'
  | 'passages'
  | 'references'

const WORD_JOINER = '\u2060'
const TAGS = { strong: 'strong', emphasis: 'em', code: 'code' }

export function bodyOf({ title, masthead, parts }: Prepared, medium: Medium): string {
  const header = element(
    'header',
    {},
    element('h1', directionOf(title), title),
    masthead.map((line) => element('p', medium.look('masthead'), line)),
  )
  return [header, ...parts.map((part) => partOf(part, medium))].map(serialise).join('\n')
}

function partOf(part: Part, medium: Medium): Child {
  const block = (name: string, content: Inline[], attributes: Attributes = {}): Markup =>
    element(
      name,
      { ...attributes, ...directionOf(plainTextOf(content)) },
      content.map((inline) => inlineOf(inline, medium)),
    )
  const flowOf = (content: Inline[] = []): Attributes => directionOf(plainTextOf(content))

  switch (part.type) {
    case 'heading':
      return element(`h${part.level}`, directionOf(part.text), part.text)
    case 'paragraph':
      return block('p', part.content)
    case 'quote': {
      const credit = part.credit.length === 0 ? [] : block('p', part.credit, medium.look('credit'))
      return element('blockquote', flowOf(part.content), block('p', part.content), credit)
    }
    case 'list':
      return element(
        part.ordered ? 'ol' : 'ul',
        flowOf(part.items[0]),
        part.items.map((item) => block('li', item)),
      )
    case 'table': {
      const looks = part.columns.map(({ isNumeric }) => medium.look(isNumeric ? 'figure' : 'cell'))
      const head = part.columns.map(({ heading }, index) => element('th', { scope: 'col', ...looks[index] }, heading))
      const rows = part.rows.map((row) =>
        element(
          'tr',
          {},
          row.map((cell, index) => block('td', cell, looks[index])),
        ),
      )
      const widths = part.columns.map(({ share }) => `<col style="--share: ${(100 * share).toFixed(1)}%">`)
      const attributes = {
        style: `--scale: ${part.scale.toFixed(2)}`,
        ...medium.look('table'),
        ...directionOf(part.columns.map(({ heading }) => heading).join('')),
      }
      return element(
        'table',
        attributes,
        element('colgroup', {}, { html: widths.join('') }),
        element('thead', {}, element('tr', {}, head)),
        element('tbody', {}, rows),
      )
    }
    case 'code':
      return element('pre', {}, element('code', {}, part.text))
    case 'math':
      return element('p', {}, medium.math(part.tex, true))
    case 'passages':
    case 'references': {
      const items = part.entries.map(({ id, number, content }) => block('li', content, { id, value: number }))
      const list = element(part.entries[0]?.number === null ? 'ul' : 'ol', medium.look(part.type), items)
      return [element('h2', {}, part.heading), list]
    }
  }
}

function inlineOf(inline: Inline, medium: Medium): Child {
  switch (inline.type) {
    case 'text': {
      const { text, style, isDoubt } = inline
      const styled =
        style === 'plain' ? text : style === 'math' ? medium.math(text, false) : element(TAGS[style], {}, text)
      return isDoubt ? element('span', medium.look('doubted'), styled) : styled
    }
    case 'link':
      return element('a', { href: inline.url, rel: 'noreferrer' }, inline.text)
    case 'jump':
      return medium.jump(inline.text, inline.id, [])
    case 'label':
      return medium.jump(inline.text, inline.id, inline.passages)
    case 'aside':
      return element('span', medium.look('aside'), inline.text)
    case 'flag':
      return element(
        'span',
        { ...medium.look(inline.isAccepted ? 'accepted' : 'flag'), title: inline.reason },
        `[${inline.text}]`,
      )
    case 'numbers': {
      const links = inline.passages.map((passage, index) => [
        index === 0 ? '' : ', ',
        medium.jump(String(passage.number), passage.id, [passage]),
      ])
      // In brackets, so that one after a figure is not read as a power.
      return element('sup', {}, `${WORD_JOINER}[`, links, ']')
    }
  }
}

/** Stated either way, since an item may run against its list. Figures alone follow their table. */
function directionOf(text: string): Attributes {
  return { dir: /\p{L}/u.test(text) && (runsRightToLeft(text) ? 'rtl' : 'ltr') }
}

/** HTML that is known to be safe. A string never is, so whatever is put into an element is escaped. */
export interface Markup {
  html: string
}

type Child = Markup | string | Child[]
type Attributes = Record<string, string | number | false | null | undefined>

export function element(name: string, attributes: Attributes, ...children: Child[]): Markup {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === false || value === null || value === undefined ? '' : ` ${key}="${escapeUTF8(String(value))}"`,
  )
  return { html: `<${name}${written.join('')}>${serialise(children)}</${name}>` }
}

export function serialise(child: Child): string {
  if (Array.isArray(child)) return child.map(serialise).join('')
  return typeof child === 'string' ? escapeUTF8(child) : child.html
}
