import { escapeUTF8 } from 'entities'
import { creditsFrom } from '../../identity/fields'
import type { Credits, Draft } from '../../reader'
import { blocksOf, REFERENCE_MARK } from '../html/blocks'
import { parsePage } from '../html/parse'
import { formulaOf } from '../mathml'
import { mathsOf } from '../typeset/maths'
import { childAt, childrenOf, findAll, textOf, type XmlElement, type XmlNode } from './tree'

const TAGS = new Map([
  ...['table', 'thead', 'tbody', 'tr', 'sup', 'sub'].map((name): [string, string] => [name, name]),
  ...Object.entries({ bold: 'b', italic: 'i', strike: 's', preformat: 'pre', code: 'pre', 'list-item': 'li' }),
])
const BLOCK = /^(?:p|sec|fn|def-item|disp-quote|boxed-text|table-wrap-foot|kwd-group|statement|verse-line|attrib)$/
const UNREAD = /^(?:object-id|alt-text|long-desc|journal-meta|front-stub|permissions)$/
/** Their parts have no spaces between them. */
const FIELDS = new Map(
  Object.entries({ name: ' ', 'def-item': ' ', 'element-citation': ', ', 'nlm-citation': ', ', 'kwd-group': '; ' }),
)

/** Journal articles in JATS, the XML of PubMed Central and most publishers. */
export function readArticles(articles: readonly XmlElement[]): Draft {
  const blocks = blocksOf(parsePage(articles.map(articleHtml).join(''), true).body)
  const meta = articles.length === 1 ? childAt(articles[0], 'front', 'article-meta') : undefined
  const title = meta && blocks[0]?.level === 1 ? blocks[0].text : null
  return { ok: true, title, blocks, credits: meta && creditsOf(meta) }
}

function articleHtml(article: XmlElement): string {
  const meta = childAt(article, 'front', 'article-meta')
  const abstracts = childrenOf(meta, 'abstract').map(
    (abstract) => `${childAt(abstract, 'title') ? '' : '<h2>Abstract</h2>'}${htmlOf(abstract, 2)}`,
  )
  const rest = [...childrenOf(meta, 'kwd-group'), ...childrenOf(article).filter(({ name }) => name !== 'front')]
  return [
    `<h1>${htmlOf(childAt(meta, 'title-group', 'article-title') ?? '', 1)}</h1>`,
    `<p>${escapeUTF8(creditsOf(meta).authors.join(', '))}</p>`,
    ...abstracts,
    ...rest.map((part) => htmlOf(part, 1)),
  ].join('')
}

function creditsOf(meta: XmlElement | undefined): Credits {
  const names = childrenOf(meta, 'contrib-group')
    .flatMap((group) => childrenOf(group, 'contrib'))
    .filter(({ attributes }) => (attributes['contrib-type'] ?? 'author') === 'author')
    .map((author) => {
      const group = childAt(author, 'collab')?.children.filter((node) => typeof node === 'string')
      const parts = ['given-names', 'surname'].map((part) => textOf(findAll(author, part)[0]))
      return group?.join('') ?? (parts.join(' ').trim() || textOf(childAt(author, 'string-name')))
    })
  const dates = childrenOf(meta, 'pub-date')
  const date = dates.find((one) => childAt(one, 'day')) ?? dates[0]
  const doi = childrenOf(meta, 'article-id').find(({ attributes }) => attributes['pub-id-type'] === 'doi')
  const day = ['year', 'month', 'day'].map((part) => textOf(childAt(date, part)).trim()).join('-')
  return creditsFrom(names, day, textOf(doi))
}

/** `level` is that of the element's own title. */
function htmlOf(node: XmlNode, level: number): string {
  if (typeof node === 'string') return escapeUTF8(node)
  const { name, attributes, children } = node
  const inner = (nodes: readonly XmlNode[] = children, separator: string = ''): string =>
    nodes
      .map((child) => htmlOf(child, typeof child !== 'string' && childAt(child, 'title') ? level + 1 : level))
      .join(separator)
  if (UNREAD.test(name)) return ''
  switch (name) {
    case 'math':
      return escapeUTF8(formulaOf(node))
    case 'tex-math':
      return escapeUTF8(mathsOf(textOf(node).replace(/^[^]*\\begin\{document\}|\\end\{document\}|(?<!\\)\$/g, '')))
    case 'alternatives':
    case 'citation-alternatives':
      return inner([childAt(node, 'math') ?? childrenOf(node).find((one) => textOf(one).trim() !== '') ?? ''])
    case 'title':
      return `<h${Math.min(6, level)}>${inner()}</h${Math.min(6, level)}>`
    case 'label':
    case 'disp-formula':
      return ` ${inner()} `
    case 'break':
      return ' '
    case 'th':
    case 'td':
      return `<${name} colspan="${Number(attributes.colspan)}" rowspan="${Number(attributes.rowspan)}">${inner()}</${name}>`
    case 'list':
      return attributes['list-type'] === 'order' ? `<ol>${inner()}</ol>` : `<ul>${inner()}</ul>`
    case 'ext-link':
      return `<a href="${escapeUTF8(attributes.href ?? '')}">${inner()}</a>`
    case 'xref':
      // A bare number would join the word or figure before it.
      return /^(?:fn|table-fn)$/.test(attributes['ref-type'] ?? '')
        ? `<sup><a>${escapeUTF8(textOf(node))}</a></sup>`
        : `<a href="#">${inner()}</a>`
    case 'ref':
      return `<div ${REFERENCE_MARK}>${inner()}</div>`
    case 'person-group':
      return children.some((child) => typeof child === 'string' && child.trim())
        ? inner()
        : inner(childrenOf(node), ', ')
    case 'fig':
    case 'table-wrap':
    case 'supplementary-material': {
      const caption = childrenOf(childAt(node, 'caption')).map((part) => inner(part.children))
      const label = escapeUTF8(textOf(childAt(node, 'label')).replace(/(?<=\w)$/, '.'))
      const rest = childrenOf(node).filter((child) => !/^(?:label|caption)$/.test(child.name))
      const tag = name === 'fig' ? 'figcaption' : 'div'
      return `<figure><${tag}>${[label, ...caption].join(' ')}</${tag}>${inner(rest)}</figure>`
    }
  }
  const [label, title] = [childAt(node, 'label'), childAt(node, 'title')]
  // A section's number belongs to its heading.
  const parts = children.flatMap((child) => {
    if (!label || !title) return child
    return child === label ? [] : child === title ? { ...title, children: [label, ...title.children] } : child
  })
  const html = FIELDS.has(name) ? inner(childrenOf(node), FIELDS.get(name)) : inner(parts)
  const tag = TAGS.get(name) ?? (BLOCK.test(name) ? 'div' : 'span')
  // The letter that opens a table's note would join its first word.
  return `<${tag}>${name === 'p' ? html.replace(/^<sup>([a-z]{1,2})<\/sup>/, '[$1] ') : html}</${tag}>`
}
