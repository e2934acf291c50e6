import {
  BorderStyle,
  ExternalHyperlink,
  FootnoteReferenceRun,
  InternalHyperlink,
  LevelFormat,
  Math as Equation,
  Paragraph,
  TextRun,
  type INumberingOptions,
  type IParagraphOptions,
  type IParagraphStyleOptions,
  type IRunOptions,
  type IStylesOptions,
  type ParagraphChild,
} from 'docx'
import { latexToMath } from 'docx/math'
import { noteOf } from '../../prepare/sources'
import { hasRightToLeft, ISOLATED, plainTextOf, runsRightToLeft, words } from '../../prepare/text'
import type { Inline } from '../../prepare/types'

/** A stretch of Latin words within right-to-left text, or the other way about. */
const LATIN_STRETCH = /(\p{sc=Latin}(?:[\p{sc=Latin}\d .,'’-]*\p{sc=Latin})?)/u
const OTHER_STRETCH = /([\p{sc=Arabic}\p{sc=Hebrew}](?:[^\p{sc=Latin}]*[\p{sc=Arabic}\p{sc=Hebrew}])?)/u
/** In `(1+r)^t` TeX puts the power on the last bracket alone, which LibreOffice cannot show. */
const BRACKETS_WITH_SCRIPT = /(?<!\\(?:left|[bB]igg?l?)?)\(([^()]*)(?<!\\(?:right|[bB]igg?r?)?)\)(?=[_^])/g
/** LibreOffice would read a name such as "sim" as a command of its own. */
const UPRIGHT_WORD = /\\mathrm\{([A-Za-z][A-Za-z\d]+)\}/g
const LEFT_TO_RIGHT_MARK = '\u200E'

export function paragraphOf(content: Inline[], options: IParagraphOptions = {}, type: IRunOptions = {}): Paragraph {
  const isRightToLeft = runsRightToLeft(plainTextOf(content))
  return new Paragraph({
    ...options,
    bidirectional: isRightToLeft || undefined,
    children: runsOf(content, isRightToLeft, type),
  })
}

export function runsOf(content: Inline[], isRightToLeft: boolean, type: IRunOptions = {}): ParagraphChild[] {
  return content.flatMap((inline, place): ParagraphChild[] => {
    const runs = (text: string, options: IRunOptions = {}): TextRun[] =>
      textRuns(text, isRightToLeft, { ...type, ...options })
    switch (inline.type) {
      case 'text': {
        const { text, style, isDoubt } = inline
        if (style === 'math') return [equationOf(text)]
        if (style === 'code') return runs(text, { style: 'Code' })
        const weight = style === 'strong' ? { bold: true } : style === 'emphasis' ? { italics: true } : {}
        return runs(text, { ...weight, style: isDoubt ? 'Doubted' : undefined })
      }
      case 'link':
        return [new ExternalHyperlink({ link: inline.url, children: runs(inline.text, { style: 'Hyperlink' }) })]
      case 'jump':
        return [new InternalHyperlink({ anchor: inline.id, children: runs(inline.text) })]
      case 'label':
        // Numbered passages are footnotes here, so only the reference is sure to have a bookmark.
        return [new InternalHyperlink({ anchor: inline.passages[0]!.work.id, children: runs(inline.text) })]
      case 'aside':
        return runs(inline.text, { style: 'Aside' })
      case 'flag':
        return runs(`[${inline.text.replace(' ', '\u00A0')}]`, { style: inline.isAccepted ? 'Aside' : 'Flag' })
      case 'numbers': {
        // Two passages of one page read the same without their quotes.
        const notes = new Map(inline.passages.map(noteOf).map((note) => [JSON.stringify(note), note]))
        const note = [...notes.values()].flatMap((one, index) => [words(index === 0 ? ' ' : '; '), ...one])
        const gap = endsInFigure(content[place - 1]) ? runs('\u00A0') : []
        return [...gap, new FootnoteReferenceRun({ children: [paragraphOf(note, { style: 'FootnoteText' })] })]
      }
    }
  })
}

/** A footnote's number straight after it would read as a power. */
function endsInFigure(inline: Inline | undefined): boolean {
  return inline?.type === 'text' && (inline.style === 'math' || /\d$/.test(inline.text))
}

/** TeX that cannot be read is shown as code. */
export function equationOf(tex: string): ParagraphChild {
  try {
    return new Equation({
      children: latexToMath(tex.replace(UPRIGHT_WORD, '\\text{$1}').replace(BRACKETS_WITH_SCRIPT, '\\left($1\\right)')),
    })
  } catch {
    return new TextRun({ text: tex, style: 'Code' })
  }
}

/** Word takes the direction from each run's mark and not from its letters, and has no use for isolates. */
function textRuns(text: string, isRightToLeft: boolean, options: IRunOptions): TextRun[] {
  return text.split(ISOLATED).flatMap((piece, index) => {
    const flowsLeft = index % 2 === 0 ? isRightToLeft : runsRightToLeft(piece)
    const stretches = flowsLeft
      ? piece.split(LATIN_STRETCH)
      : hasRightToLeft(piece)
        ? piece.split(OTHER_STRETCH)
        : [piece]
    const runs = stretches.flatMap((stretch, place) =>
      stretch === '' ? [] : literal(stretch, { ...options, rightToLeft: flowsLeft === (place % 2 === 0) || undefined }),
    )
    // LibreOffice goes by the letters, and would draw a year that follows into the isolated words.
    return index % 2 === 0 || isRightToLeft ? runs : [...runs, new TextRun(LEFT_TO_RIGHT_MARK)]
  })
}

/** The library would take `{numbers-3}` within one run for a placeholder of its own, and fill it in. */
export function literal(text: string, options: IRunOptions = {}): TextRun[] {
  return text.split(/(?<=\{)(?=[\w-]+-\d+\})/).map((piece) => new TextRun({ ...options, text: piece }))
}

// Type sizes are in half points, and distances in twentieths of a point.
const SERIF = 'Cambria'
const SANS = 'Calibri'
const CODE = 'Consolas'
const QUIET = '5D5F67'
export const INK = '1C1D20'
export const LINE = 'DCDCD8'
export const TABLE_TYPE_SIZE = 20

const HANGING = { left: 400, hanging: 400 }

const DERIVED: IParagraphStyleOptions[] = [
  {
    id: 'Subtitle',
    name: 'Subtitle',
    run: { font: SANS, size: 19, color: QUIET },
    paragraph: { spacing: { after: 20 } },
  },
  { id: 'Quote', name: 'Quote', paragraph: { indent: { left: 480, right: 480 }, spacing: { before: 120, after: 40 } } },
  {
    id: 'QuoteCredit',
    name: 'Quote Credit',
    run: { font: SANS, size: 19, color: QUIET },
    paragraph: { indent: { left: 480, right: 480 }, spacing: { after: 180 } },
  },
  {
    id: 'TableText',
    name: 'Table Text',
    run: { font: SANS, size: TABLE_TYPE_SIZE },
    paragraph: { spacing: { after: 0, line: 240, lineRule: 'auto' } },
  },
  {
    id: 'TableHeading',
    name: 'Table Heading',
    basedOn: 'TableText',
    run: { bold: true },
    paragraph: { keepNext: true },
  },
  {
    id: 'CodeBlock',
    name: 'Code Block',
    run: { font: CODE, size: 18 },
    paragraph: { shading: { fill: 'F6F6F4' }, spacing: { line: 252, lineRule: 'auto' } },
  },
  { id: 'Footer', name: 'footer', run: { font: SANS, size: 18, color: QUIET }, paragraph: { alignment: 'center' } },
]

export const STYLES: IStylesOptions = {
  default: {
    document: {
      run: { font: SERIF, size: 22, color: INK },
      paragraph: { spacing: { after: 140, line: 276, lineRule: 'auto' } },
    },
    title: {
      run: { font: SANS, size: 48, bold: true },
      paragraph: { spacing: { after: 160, line: 240, lineRule: 'auto' } },
    },
    heading1: {
      run: { font: SANS, size: 30, bold: true, color: INK },
      paragraph: { spacing: { before: 360, after: 100 }, keepNext: true, outlineLevel: 0 },
    },
    heading2: {
      run: { font: SANS, size: 24, bold: true, color: INK },
      paragraph: { spacing: { before: 240, after: 60 }, keepNext: true, outlineLevel: 1 },
    },
    listParagraph: { paragraph: { spacing: { after: 80 } } },
    bibliography: {
      run: { size: 20 },
      paragraph: { indent: HANGING, spacing: { after: 80, line: 252, lineRule: 'auto' }, keepLines: true },
    },
    footnoteText: { run: { size: 17 }, paragraph: { spacing: { after: 30, line: 240, lineRule: 'auto' } } },
    hyperlink: { run: { color: '2A56C6' } },
  },
  paragraphStyles: [
    { id: 'Normal', name: 'Normal', quickFormat: true },
    ...DERIVED.map((style) => ({ basedOn: 'Normal', ...style })),
  ],
  characterStyles: [
    { id: 'Code', name: 'Code', run: { font: CODE, size: 19 } },
    { id: 'Aside', name: 'Aside', run: { font: SANS, size: 19, color: QUIET } },
    { id: 'Doubted', name: 'Doubted', run: { underline: { type: 'dotted', color: '8F5600' } } },
    {
      id: 'Flag',
      name: 'Flag',
      run: { font: SANS, size: 18, bold: true, color: '8F5600', shading: { fill: 'FDF3DC' } },
    },
  ],
}

const LIST = { paragraph: { indent: { left: 480, hanging: 300 } } }

export const NUMBERING: INumberingOptions = {
  config: [
    { reference: 'bullets', levels: [{ level: 0, format: LevelFormat.BULLET, text: '•', style: LIST }] },
    { reference: 'numbers', levels: [{ level: 0, format: LevelFormat.DECIMAL, text: '%1.', style: LIST }] },
  ],
}

export function rule(color: string): { style: typeof BorderStyle.SINGLE; size: number; color: string } {
  return { style: BorderStyle.SINGLE, size: 4, color }
}
