import type { PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { z } from 'zod'
import { failure, type Draft, type ReaderInput } from '../../reader'
import type { ParseFailure } from '../../types'
import { creditsOf } from './credits'
import { layersOf, type Layer } from './layers'
import { layOut } from './layout'
import { drawsAnything, startLoading, watchingForDamage } from './pdfjs'

const MOST_PAGES = 10_000
const MOST_RANGES_NAMED = 8
const OCR_ADVICE = 'Run it through text recognition (OCR) and add that copy.'

const infoSchema = z.object({ Title: z.string() })

interface Page {
  state: 'read' | 'blank' | 'scanned' | 'broken'
  layers: Layer[]
}

export function read(input: ReaderInput): Promise<Draft | ParseFailure> {
  return watchingForDamage((losses) => readFile(input, losses))
}

async function readFile({ bytes, password }: ReaderInput, losses: () => number): Promise<Draft | ParseFailure> {
  const task = await startLoading(bytes, password)
  try {
    return await readPages(await task.promise, losses)
  } catch (error) {
    if (!(error instanceof Error) || error.name !== 'PasswordException') throw error
    const cause = password ? 'The password is wrong for this PDF.' : 'The PDF is locked with a password.'
    return failure('locked', `${cause} Save an unlocked copy, and add that.`)
  } finally {
    await task.destroy()
  }
}

async function readPages(pdf: PDFDocumentProxy, losses: () => number): Promise<Draft | ParseFailure> {
  if (pdf.numPages > MOST_PAGES) {
    const limit = MOST_PAGES.toLocaleString('en-US')
    return failure('too-large', `The PDF is over the limit of ${limit} pages. Split it into parts.`)
  }
  const pages: Page[] = []
  for (let number = 1; number <= pdf.numPages; number++) pages.push(await readPage(pdf, number, losses))
  const numbersOf = (state: Page['state']): number[] =>
    pages.flatMap((page, i) => (page.state === state ? [i + 1] : []))
  const [scanned, broken] = [numbersOf('scanned'), numbersOf('broken')]
  const { title, blocks } = layOut(
    pages.map(({ layers }) => layers),
    await declaredTitleOf(pdf),
  )

  if (blocks.every(({ kind }) => kind === 'furniture')) {
    if (broken.length > 0) return failure('damaged', 'The pages of the PDF are damaged. Download or export it again.')
    if (scanned.length === 0 && blocks.length === 0) return failure('empty', 'Every page of the PDF is blank.')
    return failure('no-text', `The PDF has no readable text layer: it is probably a scan. ${OCR_ADVICE}`)
  }
  const warnings = [
    scanned.length > 0 && `${namePages(scanned, 'has', 'have')} no text layer. Text recognition (OCR) would add one.`,
    broken.length > 0 && `${namePages(broken, 'is', 'are')} damaged. Download or export the file again.`,
  ]
  const warning = warnings.filter(Boolean).join(' ') || undefined
  return { ok: true, title, blocks, pageCount: pages.length, warning, credits: await creditsOf(pdf, blocks) }
}

async function readPage(pdf: PDFDocumentProxy, number: number, losses: () => number): Promise<Page> {
  const lossesBefore = losses()
  try {
    const page = await pdf.getPage(number)
    const layers = await layersOf(page)
    if (losses() > lossesBefore) return { state: 'broken', layers }
    const state = layers.length > 0 ? 'read' : (await drawsAnything(page)) ? 'scanned' : 'blank'
    page.cleanup()
    return { state, layers }
  } catch {
    return { state: 'broken', layers: [] }
  }
}

/** Damaged metadata is no reason to lose the text. */
async function declaredTitleOf(pdf: PDFDocumentProxy): Promise<string> {
  const metadata = await pdf.getMetadata().catch(() => null)
  return infoSchema.safeParse(metadata?.info).data?.Title ?? ''
}

/** "Page 3 has", "Pages 3 and 4 have", "Pages 1–9 and 12 have". */
function namePages(numbers: readonly number[], singular: string, plural: string): string {
  if (numbers.length === 1) return `Page ${numbers[0]} ${singular}`
  const runs: number[][] = []
  for (const number of numbers) {
    if (runs.at(-1)?.at(-1) === number - 1) runs.at(-1)?.push(number)
    else runs.push([number])
  }
  const names = runs.flatMap((run) => (run.length > 2 ? [`${run[0]}–${run.at(-1)}`] : run.map(String)))
  const named = names.length > MOST_RANGES_NAMED ? [...names.slice(0, MOST_RANGES_NAMED), 'others'] : names
  return `Pages ${new Intl.ListFormat('en-GB').format(named)} ${plural}`
}
