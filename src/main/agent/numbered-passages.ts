import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { shorten } from '@shared/format/words'
import type { CorpusDocument } from '../library/corpus'
import { estimateTokens } from '../models/tokens'
import type { Place, StoredPassage } from '../store/library/passages'
import { overlaps, quotedTableOf, sliceOf, type SourceRange } from '../text/evidence'
import { bare } from '../text/folding'
import { describePlace, describeSource } from './evidence-prompt'
import { attributes } from './prompting'

/** A longer quote is no longer "the exact passage". */
const LONGEST_RUN_OF_SENTENCES = 5
const MOST_SENTENCES_A_FINDING = 12
const LONGEST_NOTE = 300

/** For a model whose search has found only what it has been shown. */
export const NOTHING_NEW = 'Nothing new: you have seen the passages that match.'

export const pointedFindingsSchema = z.array(z.object({ sentences: z.array(z.int()), note: z.string() }))
export type PointedFinding = z.infer<typeof pointedFindingsSchema>[number]

export interface Finding {
  /** The researcher's own words or, for a keyword match, the query. */
  note: string
  ranges: SourceRange[]
}

interface ShownPassage {
  passage: StoredPassage
  /** The number of its first sentence. */
  first: number
  /** For a picture or a query's result, which stands as the one sentence of a passage of its own. */
  evidence?: SourceRange
}

export function placeOf({ snapshotId, start }: Place): string {
  return `${snapshotId} ${start}`
}

function numbersWithin(shown: ShownPassage[], ranges: SourceRange[] | undefined): Set<number> | undefined {
  const within = ({ passage, first }: ShownPassage): number[] => {
    const own = ranges?.filter((range) => overlaps(range, passage)) ?? []
    return passage.sentences.flatMap(({ start, end }, index) =>
      own.some((range) => range.start < end && start < range.end) ? first + index : [],
    )
  }
  return ranges && new Set(shown.flatMap(within))
}

/** Shows a model passages with numbered sentences, and turns the numbers that it names back into ranges. */
export class NumberedPassages {
  readonly recorded: PointedFinding[] = []
  /** Whether the model has said which sentences matter, even if it said that none does. */
  hasRecorded = false
  private readonly shownPassages: ShownPassage[] = []
  private readonly byPlace = new Map<string, ShownPassage>()
  private readonly wordings = new Set<string>()
  private digested = 0

  /** Passages that overlap `known` evidence are never shown. */
  constructor(
    private readonly documentOf: (snapshotId: string) => CorpusDocument,
    private readonly known: SourceRange[] = [],
    private readonly labelOf: (number: number) => string = (number) => `<s${number}>`,
  ) {}

  /** Every sentence shown so far. Number n is at index n - 1. */
  get sentences(): SourceRange[] {
    return this.shownPassages.flatMap(
      ({ passage: { snapshotId, sentences }, evidence }) =>
        evidence ?? sentences.map(({ start, end }) => ({ snapshotId, start, end })),
    )
  }

  get isEmpty(): boolean {
    return this.shownPassages.length === 0
  }

  /**
   * Shows as many as fit. Words that the model has seen are left out, so five copies of a story are shown once. With
   * `repeats` nothing is left out, and a sentence that is shown again keeps its number. With `only`, just the
   * sentences that touch those ranges are shown.
   */
  show(
    passages: StoredPassage[],
    tokens: number,
    { repeats, only }: { repeats?: boolean; only?: SourceRange[] } = {},
  ): { text: string; shown: StoredPassage[]; left: number } {
    const wordings = new Set(this.wordings)
    const isNew = (passage: StoredPassage): boolean => {
      const wording = bare(passage.text)
      return !wordings.has(wording) && !this.known.some((range) => overlaps(range, passage)) && !!wordings.add(wording)
    }
    const wanted = repeats ? passages : passages.filter(isNew)
    // Doubles the count until it no longer fits, and then halves the gap.
    let [least, most] = [0, wanted.length]
    while (least < most) {
      const count = Math.min(least * 2 + 4, Math.ceil((least + most) / 2))
      if (this.tokensOf(wanted.slice(0, count), only) <= tokens) least = count
      else most = count - 1
    }
    const shown = wanted.slice(0, least)
    const numbered = this.numbered(shown)
    for (const one of numbered.filter(({ passage }) => !this.byPlace.has(placeOf(passage)))) {
      this.shownPassages.push(one)
      this.byPlace.set(placeOf(one.passage), one)
    }
    for (const { text } of only ? [] : shown) this.wordings.add(bare(text))
    return { text: this.render(numbered, numbersWithin(numbered, only)), shown, left: wanted.length - least }
  }

  /** Numbers a picture or a query's result, and shows `text` for it. */
  add(evidence: SourceRange, text: string): string {
    const { snapshotId, page = null } = evidence
    const whole = { start: 0, end: text.length }
    const passage: StoredPassage = {
      ...whole,
      snapshotId,
      page,
      text,
      kind: 'prose',
      context: null,
      section: null,
      table: null,
      sentences: [whole],
    }
    const shown = { passage, evidence, first: this.sentences.length + 1 }
    this.shownPassages.push(shown)
    return this.render([shown])
  }

  /** A picture that the model was not shown keeps its number, which now points at nothing. */
  withdraw(evidence: SourceRange): void {
    const shown = this.shownPassages.find((one) => one.evidence === evidence)
    if (!shown) return
    shown.evidence = { snapshotId: evidence.snapshotId, start: evidence.start, end: evidence.start }
    shown.passage.text = ''
  }

  /** What it would take to show them all. */
  tokensOf(passages: StoredPassage[], only?: SourceRange[]): number {
    const numbered = this.numbered(passages)
    return estimateTokens(this.render(numbered, numbersWithin(numbered, only)))
  }

  /** In a new conversation the model has seen nothing. Sentences keep their numbers. */
  forgetSeen(): void {
    this.wordings.clear()
  }

  /** Returns the numbers that name no sentence. */
  record(findings: PointedFinding[]): number[] {
    const unknown = findings.flatMap(({ sentences }) => sentences).filter((number) => !this.passageWith(number))
    this.recorded.push(...findings.filter((finding) => this.resolve([finding]).length > 0))
    this.hasRecorded ||= findings.length === 0 || this.recorded.length > 0
    this.digested = this.shownPassages.length
    return unknown
  }

  /** The recorded sentences, then as many as fit of the passages that came after them. */
  review(tokens: number): string {
    const kept = new Set(this.recorded.flatMap(({ sentences }) => sentences))
    const old = this.shownPassages.slice(0, this.digested)
    const render = (count: number): string =>
      [this.render(old, kept), this.render(this.shownPassages.slice(this.digested, this.digested + count))]
        .join('\n')
        .trim()
    let count = this.shownPassages.length - this.digested
    while (count > 0 && estimateTokens(render(count)) > tokens) count -= 1
    return render(count)
  }

  /** Neighbouring sentences become one range. A finding that names no sentence is dropped. */
  resolve(findings: PointedFinding[]): Finding[] {
    return findings.flatMap(({ sentences, note }) => {
      const runs: { shownPassage: ShownPassage; from: number; to: number }[] = []
      for (const number of [...new Set(sentences)].slice(0, MOST_SENTENCES_A_FINDING).toSorted((a, b) => a - b)) {
        const [shownPassage, run] = [this.passageWith(number), runs.at(-1)]
        if (
          run &&
          run.shownPassage === shownPassage &&
          run.to === number - 1 &&
          number - run.from < LONGEST_RUN_OF_SENTENCES
        )
          run.to = number
        else if (shownPassage) runs.push({ shownPassage, from: number, to: number })
      }
      const ranges = runs.flatMap(({ shownPassage: { passage, first, evidence }, from, to }) => {
        if (evidence) return passage.text === '' ? [] : evidence
        const [start, end] = [passage.sentences[from - first]?.start, passage.sentences[to - first]?.end]
        return start === undefined || end === undefined ? [] : { snapshotId: passage.snapshotId, start, end }
      })
      return ranges.length === 0 ? [] : { note: shorten(note, LONGEST_NOTE), ranges }
    })
  }

  private passageWith(number: number): ShownPassage | undefined {
    return this.shownPassages.find(({ first, passage }) => number >= first && number < first + passage.sentences.length)
  }

  /** Source by source and in reading order, so that the numbers run on down the page. */
  private numbered(passages: StoredPassage[]): ShownPassage[] {
    const last = this.shownPassages.at(-1)
    let next = last ? last.first + last.passage.sentences.length : 1
    return [...Map.groupBy(passages, ({ snapshotId }) => snapshotId).values()]
      .flatMap((group) => group.toSorted((a, b) => a.start - b.start))
      .map((passage) => {
        const shown = this.byPlace.get(placeOf(passage))
        if (shown) return shown
        const first = next
        next += passage.sentences.length
        return { passage, first }
      })
  }

  private render(shownPassages: ShownPassage[], only?: Set<number>): string {
    const isWanted = (number: number): boolean => only?.has(number) ?? true
    const wanted = shownPassages.filter(({ passage, first }) =>
      passage.sentences.some((_, index) => isWanted(first + index)),
    )
    const sources = [...Map.groupBy(wanted, ({ passage }) => passage.snapshotId)].map(([snapshotId, group]) => {
      const document = this.documentOf(snapshotId)
      const passages = group.map(({ passage, first }, position) => {
        const lines = passage.sentences.flatMap((range, index) =>
          isWanted(first + index) ? `${this.labelOf(first + index)}${asData(sliceOf(passage, range))}` : [],
        )
        const place = { context: passage.context, table: quotedTableOf(passage, passage) }
        const above = group[position - 1]?.passage
        const where = attributes({ page: passage.page, ...describePlace(place, document.title, above) })
        return `<passage${where}>\n${lines.join('\n')}\n</passage>`
      })
      return `<source${describeSource(document)}>\n${passages.join('\n')}\n</source>`
    })
    return sources.join('\n')
  }
}
