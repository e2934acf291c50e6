import { creditsFrom, isoDateOf } from '../../identity/fields'
import type { Draft } from '../../reader'
import { findAll, textOf, type XmlElement } from '../xml/tree'

const STOCK_TITLE =
  /^(?:untitled|unknown|title|(?:word )?document|presentation|slide|folie|diapositiv[ae]|book|sheet)? ?\d*$|powerpoint(?:[- ](?:pr[eä]sentation|プレゼンテーション|演示文稿))?$|^microsoft word - |\.(?:docx?|xlsx?|pptx?|od[tsp])$/i

export type Properties = Pick<Draft, 'title' | 'credits' | 'properties'>

/** The Dublin Core fields of an Office or OpenDocument file, without the titles that programs and templates fill in. */
export function propertiesOf(metadata: XmlElement | undefined): Properties {
  const field = (name: string): string => textOf(findAll(metadata, name)[0]).trim()
  const authors = (field('initial-creator') || field('creator')).split(';')
  return {
    title: STOCK_TITLE.test(field('title')) ? null : field('title'),
    credits: creditsFrom([], '', field('identifier')),
    properties: [{ authors, created: isoDateOf(field('created') || field('creation-date')) }],
  }
}
