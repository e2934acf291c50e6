import type { PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { z } from 'zod'
import { cleanLine } from '../../clean-text'
import { doiIn, isoDateOf, MOST_AUTHORS } from '../../credits'
import type { Credits, DraftBlock } from '../../reader'
import { markReferences } from '../../references'

const BARE_DOI = /^(?:doi:? ?)?(?:https?:\/\/(?:dx\.)?doi\.org\/)?10\.\d{4,9}\/\S+$/i

const infoSchema = z.object({ Author: z.string() })
const fieldSchema = z.union([z.array(z.string()), z.string().transform((text) => [text])]).catch([])

/** A PDF's author is often whoever saved it, and its dates are the file's, so only what is borne out is kept. */
export async function creditsOf(pdf: PDFDocumentProxy, blocks: readonly DraftBlock[]): Promise<Credits> {
  const declared = await pdf.getMetadata().catch(() => null)
  const xmp = (...names: string[]): string[] =>
    names.flatMap((name) => fieldSchema.parse(declared?.metadata?.get(name)))
  const firstPage = markReferences(blocks.filter(({ page }) => page === 1)).filter(({ kind }) => kind !== 'reference')
  const printed = cleanLine(firstPage.map(({ text }) => text).join(' ')).toLowerCase()
  const [authors = []] = [xmp('dc:creator'), [infoSchema.safeParse(declared?.info).data?.Author ?? '']]
    .map((fields) => fields.flatMap((field) => field.split(/[;,&]| and /)).flatMap((name) => cleanLine(name) || []))
    .filter((names) => names.length > 0)
    .filter((names) => names.every((name) => name.includes(' ') && printed.includes(name.toLowerCase())))
  return {
    authors: authors.slice(0, MOST_AUTHORS),
    published: xmp('prism:publicationdate', 'prism:coverdate').map(isoDateOf).find(Boolean) ?? null,
    doi: xmp('prism:doi', 'pdfx:doi', 'crossmark:doi').map(doiIn).find(Boolean) ?? printedDoiIn(firstPage),
  }
}

/** A paper's own DOI stands in a margin or on a line of its own. One in a sentence is another work's. */
function printedDoiIn(firstPage: readonly DraftBlock[]): string | null {
  const lines = firstPage.filter(({ kind, text }) => kind === 'furniture' || BARE_DOI.test(text))
  const [doi = null, ...others] = new Set(lines.flatMap(({ text }) => doiIn(text) ?? []))
  return others.length === 0 ? doi : null
}
