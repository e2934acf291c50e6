import { authorsAmong, doiIn, isoDateOf } from '../../credits'
import type { Credits } from '../../reader'
import { findAll, textOf, type XmlElement } from './xml'

const STOCK_TITLE =
  /^(?:untitled|unknown|title|(?:word )?document|presentation|slide|folie|diapositiv[ae]|book|sheet)? ?\d*$|powerpoint(?:[- ](?:pr[eä]sentation|プレゼンテーション|演示文稿))?$|^microsoft word - |\.(?:docx?|xlsx?|pptx?|od[tsp])$/i

export interface Properties {
  title: string | null
  credits: Credits
}

/** The Dublin Core fields of an Office or OpenDocument file, without what programs and templates fill in. */
export function propertiesOf(metadata: XmlElement | undefined): Properties {
  const field = (name: string): string => textOf(findAll(metadata, name)[0]).trim()
  const authors = authorsAmong((field('initial-creator') || field('creator')).split(';'))
  const created = isoDateOf(field('created') || field('creation-date'))
  return {
    title: STOCK_TITLE.test(field('title')) ? null : field('title'),
    credits: {
      authors,
      // Without an author, the date is usually that of a template.
      published: authors.length > 0 ? (created?.slice(0, 4) ?? null) : null,
      doi: doiIn(field('identifier')),
    },
  }
}
