import {
  ExternalHyperlink,
  FootnoteReferenceRun,
  InternalHyperlink,
  type IParagraphOptions,
  type IRunOptions,
  Math as Equation,
  Paragraph,
  type ParagraphChild,
  TextRun,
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
        const { text, style, isDoubted } = inline
        if (style === 'math') return [equationOf(text)]
        if (style === 'code') return runs(text, { style: 'Code' })
        const weight = style === 'strong' ? { bold: true } : style === 'emphasis' ? { italics: true } : {}
        return runs(text, { ...weight, style: isDoubted ? 'Doubted' : undefined })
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
