import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { countOf, shorten } from '@shared/format/words'
import { describeSource } from '../agent/evidence-prompt'
import { defineTool, optional, type Tool } from '../agent/tool'
import type { Corpus } from '../library/corpus'
import { estimateTokens, takeWithin } from '../models/tokens'
import { REMARK_TOKENS, shortNameOf, type ToolContext } from './context'
import { documentNamed, documentNameSchema } from './document-names'

/** A section, a table or a figure. */
export interface Part {
  kind: 'section' | 'table' | 'figure'
  title: string
  level: number
  page: number | null
  start: number
  end: number
}

/** A range of pages, from "60" or "60-62", or several such with commas between. */
export const pagesSchema = z.preprocess(
  (pages) => (typeof pages === 'number' || Array.isArray(pages) ? String(pages) : pages),
  z.string().refine((pages) => /^\d+(?:[-–]\d*)?(?:,\d+(?:[-–]\d*)?)*$/.test(pages.replaceAll(' ', '')), {
    error: 'write pages like "60", "60-62" or "4, 60-62"',
  }),
)

export function isAmong(pages: string | undefined, page: number | null): boolean {
  if (pages === undefined || page === null) return true
  return pages.split(',').some((range) => {
    const [first, last = first] = range.split(/[-–]/).map((number) => Number(number) || Infinity)
    return page >= (first === Infinity ? 1 : (first ?? 1)) && page <= (last ?? 0)
  })
}

export function outlineTool(context: ToolContext): Tool {
  return defineTool({
    name: 'outline',
    description:
      'Lists a document’s sections, tables and figures with their pages. With "pages", in more detail there.',
    schema: z.object({ document: documentNameSchema, pages: optional(pagesSchema) }),
    resultTokens: 3_500,
    async run({ document: name, pages }, id) {
      const document = await documentNamed(context, name, id)
      const { corpus } = context.documents
      const parts = partsOf(corpus, document.snapshotId).filter(({ page }) => isAmong(pages, page))
      const what = `the contents of ${shortNameOf(document)}`
      context.step(id, `Looking at ${what}`).done(`Looked at ${what}`)
      const count = corpus.pageCountOf(document.snapshotId)
      const head = `<source${describeSource(document)}${count > 0 ? ` pages="${count}"` : ''}>`
      if (parts.length === 0) return `${head}</source>\nIt has no headings or captions there. Use read, search or find.`
      return (tokens) => {
        const room = tokens - estimateTokens(head) - REMARK_TOKENS
        // The deepest levels go first, so that what is shown still reaches the document's end.
        const levels = [...new Set(parts.map(({ level }) => level))].toSorted((a, b) => b - a)
        const choices = levels.map((deepest) => parts.filter(({ level }) => level <= deepest).map(describePart))
        const lines = choices.find((some) => estimateTokens(some.join('\n')) <= room) ?? choices.at(-1) ?? []
        const shown = takeWithin(lines, room, (line) => `${line}\n`)
        const left = countOf(parts.length - shown.length, 'more entry', 'more entries')
        const rest = `${left} did not fit: ${count > 0 ? 'give "pages" to see those of one part' : 'use search or find'}.`
        return [head, ...shown, '</source>', ...(shown.length < parts.length ? [rest] : [])].join('\n')
      }
    },
  })
}

function describePart({ kind, title, level, page }: Part): string {
  const mark = kind === 'section' ? '#'.repeat(level) : `${kind}:`
  return `${mark} ${asData(shorten(title, 100))}${page === null ? '' : `, p. ${page}`}`
}

/** In reading order. A table or a figure is one level below its section, and a table that runs on is one part. */
export function partsOf(corpus: Corpus, snapshotId: string): Part[] {
  const { outline, tables, blocks, pages, text } = corpus.snapshotOf(snapshotId)
  const below = (start: number): number => (outline.findLast((section) => section.start <= start)?.level ?? 0) + 1
  const parts = outline.map((section, index): Part => {
    const next = outline.find((later, position) => position > index && later.level <= section.level)
    return { ...section, kind: 'section', end: next?.start ?? text.length }
  })
  for (const { caption: title, page, start, end } of tables) {
    const last = parts.at(-1)
    if (last?.kind === 'table' && last.title === title && below(start) === last.level && start - last.end < 1_000)
      last.end = end
    else if (title) parts.push({ kind: 'table', title, level: below(start), page, start, end })
  }
  for (const { start, end } of blocks.filter(({ kind }) => kind === 'figure')) {
    const page = pages.findLast((range) => range.start <= start)?.page ?? null
    parts.push({ kind: 'figure', title: text.slice(start, end), level: below(start), page, start, end })
  }
  return parts.toSorted((a, b) => a.start - b.start)
}
