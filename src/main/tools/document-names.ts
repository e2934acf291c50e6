import { z } from 'zod'
import { shorten } from '@shared/format/words'
import { isAddress } from '@shared/report/reading'
import { ToolFailure } from '../agent/tool'
import type { Corpus, CorpusDocument } from '../library/corpus'
import type { Need } from '../library/needs'
import type { ToolContext } from './context'
import { openResult } from './search-web'

export const documentIdSchema = z.object({ snapshotId: z.string() })
export const documentNameSchema = z.string().trim().min(1).max(500)

/** The documents that a model means by `names`: files' names or titles, or web results' numbers. Each must mean some. */
export async function documentsNamed(context: ToolContext, names: string[], id: string): Promise<string[]> {
  const lists = await Promise.all(
    names.map(async (name, index) => {
      const result = context.results[Number(/^result (\d+)$/i.exec(name)?.[1]) - 1]
      if (result) {
        const { snapshotId, reason } = await openResult(context, result, true, `${id}/${index}`)
        return snapshotId === null ? cannotOpen(result.title, reason ?? '') : [snapshotId]
      }
      const { documents } = context
      const pick: Need['pick'] = (files) => {
        const listed = files.map((file) => ({ ...file, source: file.path, documentKind: file.kind, file }))
        const meant = bestNamed([...listed, ...describeAll(documents.corpus)], name)
        return meant.length === 0 ? null : meant.flatMap((one) => ('file' in one ? one.file : []))
      }
      const need = { pick, isLikely: () => !/\.\w+$/.test(name) }
      const { items } = await documents.lookUp('document', name, documentIdSchema, need, (corpus) => ({
        items: bestNamed(describeAll(corpus), name),
      }))
      if (items.length > 0) return items.map(({ snapshotId }) => snapshotId)
      const unread = documents.corpus.sources.find((source) => source.name === name)?.reason
      return cannotOpen(name, unread ?? 'No document has that name or title.')
    }),
  )
  return [...new Set(lists.flat())]
}

export async function documentNamed(context: ToolContext, name: string, id: string): Promise<CorpusDocument> {
  const ids = await documentsNamed(context, [name], id)
  const { corpus } = context.documents
  const matches = ids.slice(0, 8).map((one) => corpus.documentOf(one))
  if (matches[0] && ids.length === 1) return matches[0]
  return cannotOpen(name, `That could mean ${ids.length} documents, such as ${matches.map(nameForModel).join('; ')}.`)
}

/** A page goes by its title: a model that has seen no address has none to repeat. */
export function nameForModel({ source, name, title }: CorpusDocument): string {
  return isAddress(source) ? title : name
}

function cannotOpen(name: string, reason: string): never {
  throw new ToolFailure('invalid-input', reason, { label: `Could not open ${shorten(name, 100)}` })
}

function describeAll(corpus: Corpus): CorpusDocument[] {
  return corpus.snapshotIds.map((id) => corpus.documentOf(id))
}

type Described = Pick<CorpusDocument, 'source' | 'name' | 'authors' | 'tags'> &
  Partial<Record<'title' | 'documentKind' | 'period', string | null>>

/** Those with that very path, or else that file name, title or site, or else all of its words. */
function bestNamed<Item extends Described>(all: Item[], typed: string): Item[] {
  const wanted = fold(typed.replaceAll('\\', '/').replace(/^\.?\//, ''))
  const tests = [
    ({ name }: Item) => fold(name) === wanted,
    ({ name, title, source }: Item) =>
      [name, name.replace(/\.\w+$/, '')].some((path) => `/${fold(path)}`.endsWith(`/${wanted}`)) ||
      fold(title ?? '') === wanted ||
      (isAddress(source) && new URL(source).host === wanted),
    (document: Item) => isDescribedBy(document, typed),
  ]
  return tests.map((test) => all.filter(test)).find((matches) => matches.length > 0) ?? []
}

/** Whether each word of `text` begins a word of the document's path, identity or tags. */
export function isDescribedBy(document: Described, text: string): boolean {
  const { name, title, authors, documentKind, period, tags = [] } = document
  const wordsIn = (words: string): string[] => fold(words).match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  const own = wordsIn([name, title, ...authors, documentKind, period, ...tags].join(' '))
  const wanted = wordsIn(text)
  return wanted.length > 0 && wanted.every((word) => own.some((other) => other.startsWith(word)))
}

function fold(text: string): string {
  return text.normalize().toLowerCase()
}
