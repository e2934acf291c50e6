import {
  Bookmark,
  CommentRangeEnd,
  CommentRangeStart,
  CommentReference,
  ExternalHyperlink,
  FootnoteReferenceRun,
  InternalHyperlink,
  Math as Equation,
  Paragraph,
  SimpleField,
  TextRun,
  type ICommentOptions,
  type IParagraphOptions,
  type IRunOptions,
  type ParagraphChild,
} from 'docx'
import { latexToMath } from 'docx/math'
import { shortNames } from '@shared/format/names'
import { inItalics, quotationOf } from '../../prepare/sources'
import { hasRightToLeft, isolated, ISOLATED, plainTextOf, runsRightToLeft, words } from '../../prepare/text'
import type { Cite, Inline } from '../../prepare/types'

/** A stretch of Latin words within right-to-left text, or the other way about. */
const LATIN_STRETCH = /(\p{sc=Latin}(?:[\p{sc=Latin}\d .,'’-]*\p{sc=Latin})?)/u
const OTHER_STRETCH = /([\p{sc=Arabic}\p{sc=Hebrew}](?:[^\p{sc=Latin}]*[\p{sc=Arabic}\p{sc=Hebrew}])?)/u
/** In `(1+r)^t` TeX puts the power on the last bracket alone, which LibreOffice cannot show. */
const BRACKETS_WITH_SCRIPT = /(?<!\\(?:left|[bB]igg?l?)?)\(([^()]*)(?<!\\(?:right|[bB]igg?r?)?)\)(?=[_^])/g
/** LibreOffice would read a name such as "sim" as a command of its own. */
const UPRIGHT_WORD = /\\mathrm\{([A-Za-z][A-Za-z\d]+)\}/g
const LEFT_TO_RIGHT_MARK = '\u200E'

/** Writes one document's text, in order, and keeps its footnotes and comments. */
export class TextWriter {
  readonly comments: ICommentOptions[] = []
  /** Each footnote's number, by what it says. */
  private readonly footnotes = new Map<string, number>()

  constructor(private readonly isClean: boolean) {}

  paragraph(content: Inline[], options: IParagraphOptions = {}, type: IRunOptions = {}): Paragraph {
    const isRightToLeft = runsRightToLeft(plainTextOf(content))
    return new Paragraph({
      ...options,
      bidirectional: isRightToLeft || undefined,
      children: this.runs(content, isRightToLeft, type),
    })
  }

  runs(content: Inline[], isRightToLeft: boolean, type: IRunOptions = {}): ParagraphChild[] {
    const runs = (text: string, options: IRunOptions = {}): TextRun[] =>
      textRuns(text, isRightToLeft, { ...type, ...options })
    const link = (text: string, url: string): ParagraphChild =>
      new ExternalHyperlink({ link: url, children: runs(text, { style: 'Hyperlink' }) })

    return content.flatMap((inline, place): ParagraphChild[] => {
      switch (inline.type) {
        case 'text': {
          const { text, style } = inline
          if (style === 'math') return [equationOf(text)]
          if (style === 'code') return runs(text, { style: 'Code' })
          return runs(text, style === 'strong' ? { bold: true } : style === 'emphasis' ? { italics: true } : {})
        }
        case 'link':
          return [link(inline.text, inline.url)]
        case 'jump':
          return [new InternalHyperlink({ anchor: inline.id, children: runs(inline.text) })]
        case 'aside':
          return runs(inline.text, { style: 'Aside' })
        case 'flag':
          return runs(`[${inline.text.replace(' ', '\u00A0')}]`, { style: inline.isAccepted ? 'Aside' : 'Flag' })
        case 'flagged': {
          const id = this.comments.length
          const children = inline.flags.map(({ text, reason }) =>
            this.paragraph([words(`${text}: `, 'strong'), words(reason)]),
          )
          this.comments.push({ id, author: 'Footnote', initials: 'F', children })
          const style = inline.flags.every(({ isAccepted }) => isAccepted) ? undefined : 'Doubted'
          return [
            new CommentRangeStart(id),
            ...this.runs(inline.content, isRightToLeft, { ...type, style }),
            new CommentRangeEnd(id),
            new TextRun({ children: [new CommentReference(id)] }),
          ]
        }
        case 'labels': {
          // Numbered passages are footnotes here, so only the reference is sure to have a bookmark.
          const cites = inline.cites.flatMap(({ text, url, work }, index) => [
            ...runs(index === 0 ? '' : '; '),
            url === null ? new InternalHyperlink({ anchor: work.id, children: runs(text) }) : link(text, url),
          ])
          return inline.isInBrackets ? [...runs('('), ...cites, ...runs(')')] : cites
        }
        case 'numbers':
          return [
            ...runs(endsInFigure(content[place - 1]) ? '\u00A0' : ''),
            ...inline.cites.flatMap((cite, index) => [
              ...runs(index === 0 ? '' : ', ', { style: 'FootnoteReference' }),
              this.footnote(cite),
            ]),
          ]
      }
    })
  }

  /** What is cited again gets a cross-reference to its footnote, which Word keeps right as notes are added. */
  private footnote(cite: Cite): ParagraphChild {
    const note = this.isClean ? shortReferenceOf(cite) : quotationOf(cite.passages[0]!)
    const key = JSON.stringify([cite.work.id, plainTextOf(note)])
    const earlier = this.footnotes.get(key)
    if (earlier !== undefined) {
      const field = new SimpleField(`NOTEREF _RefNote${earlier} \\f \\h`)
      field.addChildElement(new TextRun({ text: String(earlier), style: 'FootnoteReference' }))
      return field
    }
    this.footnotes.set(key, this.footnotes.size + 1)
    const children = [this.paragraph([words(' '), ...note], { style: 'FootnoteText' })]
    return new Bookmark({ id: `_RefNote${this.footnotes.size}`, children: [new FootnoteReferenceRun({ children })] })
  }
}

/** "Roe, Title, p. 3." */
function shortReferenceOf({ work, locator, url }: Cite): Inline[] {
  return [
    words(work.authors.length === 0 ? '' : `${isolated(shortNames(work.authors))}, `),
    url === null ? inItalics(work.title) : { type: 'link', text: isolated(work.title), url },
    words(locator === null ? '.' : `, ${isolated(locator)}.`),
  ]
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
