import { notice, sentencesOf, textOf } from '@shared/report/reading'
import type { Block } from '@shared/report/schema'
import type { Section } from '@shared/research/shape'
import { tidy } from '../../../claims/draft/compose'
import type { Manuscript } from '../../../claims/draft/manuscript'
import { bestSection, NO_MATCH, underHeadings } from '../../../extractive/quotes-by-section'
import { bare } from '../../../text/folding'
import { likeness } from '../../../text/terms'

export const NO_EVIDENCE = 'No evidence was found for this section.'

/** A reworded heading is at least this like the user's. */
const LEAST_LIKENESS = 0.6
const NUMBERING = /^[\s#*_]*(?:(?:\d{1,2}(?:\.\d+)*[.)]?|[IVX]+[.)]|[A-Z][.)])\s)?/
const FENCE = /^\s*```(?!markdown|md)/
/** Repeated to stand for a section's number, since a heading with a figure in it would be checked as a claim. */
const MARK = '§'

/**
 * Composes the writer's Markdown under exactly these headings, in order. A heading of the writer's own becomes a bold
 * line, and its text goes to the section that it fits, so nothing written is lost.
 */
export function conform(markdown: string, sections: Section[], compose: (markdown: string) => Manuscript): Manuscript {
  const manuscript = compose(withMarks(markdown.replaceAll(NO_EVIDENCE, '').replaceAll(NO_MATCH, ''), sections))
  const { blocks } = manuscript
  const markedIn = (block: Block): Section | undefined =>
    block.type === 'heading' ? sections.find((_, index) => block.text === MARK.repeat(index + 1)) : undefined
  const hasHeadings = blocks.some(({ type }) => type === 'heading')
  const isIgnored = !blocks.some(markedIn)
  const tops = blocks.filter((block) => block.type === 'heading' && block.level === 2)
  const wantedTops = sections.filter(({ level }) => level === 2)

  const bodies = new Map<Section | undefined, Block[]>()
  let current = isIgnored ? sections[0] : undefined
  for (const [index, block] of blocks.entries()) {
    const marked = markedIn(block)
    if (marked) current = marked
    else if (!hasHeadings) current = bestSection(wordsIn([block]), sections) ?? current
    else if (block.type === 'heading' && block.level === 2) {
      const end = blocks.findIndex((later, position) => position > index && tops.includes(later))
      const text = isIgnored ? wordsIn(blocks.slice(index, end === -1 ? undefined : end)) : ''
      // As many headings as were asked for, and none of them alike, are probably a translation.
      const inPlace = isIgnored && tops.length === wantedTops.length ? wantedTops[tops.indexOf(block)] : undefined
      current = bestSection(block.text, sections) ?? bestSection(text, sections) ?? inPlace ?? current
    }
    if (!marked) bodies.set(current, [...(bodies.get(current) ?? []), block])
  }
  // Each apart, so that a section is not emptied because the summary has made its point.
  return {
    ...manuscript,
    blocks: underHeadings(sections, NO_EVIDENCE, (section) => tidy(bodies.get(section) ?? []).map(unheaded)),
  }
}

/** Replaces each line that is one of the headings, however it is marked or numbered, with that section's mark. */
function withMarks(markdown: string, sections: Section[]): string {
  const lines = markdown.trim().split('\n')
  const keyOf = (text: string): string => bare(text.replace(NUMBERING, '')) || text.replace(NUMBERING, '')
  const keys = lines.map(keyOf)
  const wanted = sections.map(({ text }) => keyOf(text))
  const used: number[] = []
  let isCode = false
  const marked = lines.map((line, index) => {
    if (FENCE.test(line)) isCode = !isCode
    const isHeading = /^ {0,3}#{1,6}\s/.test(line)
    const standsAlone = /^\*\*.+\*\*:?\s*$/.test(line) || (/^[\p{L}\p{N}].*[^.]$/u.test(line) && !lines[index - 1])
    if (isCode || !(isHeading || standsAlone)) return line
    const isTitle = line.startsWith('# ') && !lines.slice(0, index).some((earlier) => earlier.startsWith('#'))
    if (isTitle && keys.lastIndexOf(keys[index] ?? '') > index) return line

    const exact = sections.flatMap((_, at) => (wanted[at] === keys[index] ? at : []))
    const reworded = sections.flatMap(({ text }, at) =>
      !keys.includes(wanted[at] ?? '') && likeness(text, line) >= LEAST_LIKENESS ? at : [],
    )
    // Several sections may have parts of the same name, so the next one after the last heading is meant.
    const free = (exact.length > 0 || !isHeading || isTitle ? exact : reworded).filter((at) => !used.includes(at))
    const found = free.find((at) => at > (used.at(-1) ?? -1)) ?? free[0] ?? (isHeading ? exact.at(-1) : undefined)
    if (found === undefined) return line
    used.push(found)
    // A reworded heading may say something of its own.
    const own = exact.length === 0 ? `\n${line.replace(/^ *#+/, '###')}` : ''
    return `## ${MARK.repeat(found + 1)}${own}`
  })
  return marked.join('\n')
}

function wordsIn(blocks: Block[]): string {
  return sentencesOf(blocks).map(textOf).join(' ')
}

function unheaded(block: Block): Block {
  if (block.type !== 'heading') return block
  return { type: 'paragraph', sentences: [{ ...notice(''), spans: [{ text: block.text, style: 'strong' }] }] }
}
