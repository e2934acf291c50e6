import { isPerson, isPrinted, namesIn, opensWithByline } from '../../byline'
import { cleanLine } from '../../clean-text'
import { authorsAmong, doiIn, isoDateOf } from '../../credits'
import type { Credits, DraftBlock } from '../../reader'
import { findAll, textOf, type XmlElement } from './xml'

/** About a first page. */
const OPENING_BLOCKS = 20
/** Authors, their addresses and the start of an abstract. */
const BLOCKS_UNDER_A_TITLE = 8
/** Enough text to show which words are ordinary ones. */
const SAMPLED_BLOCKS = 300
const STOCK_TITLE =
  /^(?:untitled|unknown|title|(?:word )?document|presentation|slide|folie|diapositiv[ae]|book|sheet)? ?\d*$|powerpoint(?:[- ](?:pr[eä]sentation|プレゼンテーション|演示文稿))?$|^microsoft word - |\.(?:docx?|xlsx?|pptx?|od[tsp])$/i

export interface Properties {
  title: string | null
  /** The declared author is often whoever saved the file, so only what its own `blocks` bear out is kept. */
  creditsIn: (blocks: readonly DraftBlock[]) => Credits
}

/** The Dublin Core fields of an Office or OpenDocument file, without what programs and templates fill in. */
export function propertiesOf(metadata: XmlElement | undefined): Properties {
  const field = (name: string): string => textOf(findAll(metadata, name)[0]).trim()
  return {
    title: STOCK_TITLE.test(field('title')) ? null : field('title'),
    creditsIn(blocks) {
      const page = textIn(blocks.filter(({ kind }, index) => index < OPENING_BLOCKS || kind === 'furniture'))
      const creators = authorsAmong((field('initial-creator') || field('creator')).split(';'))
      const declared = creators.filter((name) => isPrinted(name, page.toLowerCase()))
      const named = bylineIn(blocks, declared)
      const created = isoDateOf(field('created') || field('creation-date'))
      return {
        authors: named.length > 0 ? named : declared,
        // A file that somebody else made has the date of a template, or of their copy.
        published: declared.length > 0 ? (created?.slice(0, 4) ?? null) : null,
        doi: doiIn(field('identifier')),
      }
    },
  }
}

/** The people in the paragraph under the title, if it holds nothing else. */
function bylineIn(blocks: readonly DraftBlock[], declared: readonly string[]): string[] {
  const underTitle = blocks.slice(1, 1 + BLOCKS_UNDER_A_TITLE)
  const [byline] = underTitle
  if (byline?.kind !== 'paragraph') return []
  // A raised number, such as an affiliation's, comes with a caret.
  const names = namesIn(cleanLine(byline.text).replaceAll('^', ''))
  const isByline = opensWithByline(underTitle) || names.some((name) => declared.includes(name))
  const text = textIn(blocks.slice(0, SAMPLED_BLOCKS))
  return isByline && names.every((name) => isPerson(name, text)) ? authorsAmong(names) : []
}

function textIn(blocks: readonly DraftBlock[]): string {
  return cleanLine(blocks.map(({ text }) => text).join(' '))
}
