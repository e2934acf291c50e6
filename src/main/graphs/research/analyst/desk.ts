import { type Evidence, mergeEvidence, sliceOf, type SourceRange } from '../../../evidence/evidence'
import type { Corpus } from '../../../library/corpus'
import { takeWithin } from '../../../models/tokens'
import type { StoredPassage } from '../../../store/passages'
import { asData, attributes } from '../../prompting'

/** A longer quote is no longer "the exact passage". */
const LONGEST_RUN_OF_SENTENCES = 5
const MAX_EVIDENCE = 60

interface ShownSentence extends SourceRange {
  passage: StoredPassage
}

/** Shows a model passages with numbered sentences, and turns the numbers that it names back into ranges. */
export class Desk {
  evidence: Evidence[] = []
  /** Sentence n is at index n - 1. */
  private readonly sentences: ShownSentence[] = []

  constructor(private readonly corpus: Corpus) {}

  /** Shows as many as fit, leaving out those that the model has seen. */
  show(passages: StoredPassage[], tokens: number): { text: string; shown: StoredPassage[]; left: number } {
    const fresh = passages.filter(
      (passage, index) => !this.hasShown(passage) && passages.findIndex((other) => isSame(other, passage)) === index,
    )
    const shown = takeWithin(fresh, tokens, (passage) => this.render(passage, 1000))
    const text = shown.map((passage) => {
      const first = this.sentences.length + 1
      this.sentences.push(...passage.sentences.map((range) => ({ ...range, snapshotId: passage.snapshotId, passage })))
      return this.render(passage, first)
    })
    return { text: text.join('\n'), shown, left: fresh.length - shown.length }
  }

  /** Neighbouring sentences become one piece of evidence. Returns the numbers that name no sentence. */
  record(numbers: number[], topic: string): number[] {
    const runs: ShownSentence[][] = []
    for (const number of [...new Set(numbers)].toSorted((a, b) => a - b)) {
      const sentence = this.sentences[number - 1]
      if (!sentence) continue
      const run = runs.at(-1) ?? []
      const follows = run.at(-1) === this.sentences[number - 2] && run[0]?.passage === sentence.passage
      if (follows && run.length < LONGEST_RUN_OF_SENTENCES) run.push(sentence)
      else runs.push([sentence])
    }
    const found = runs.flatMap(([first, ...rest]) =>
      first ? { snapshotId: first.snapshotId, start: first.start, end: (rest.at(-1) ?? first).end, topic } : [],
    )
    this.evidence = mergeEvidence([...this.evidence, ...found]).slice(0, MAX_EVIDENCE)
    return numbers.filter((number) => this.sentences[number - 1] === undefined)
  }

  private hasShown(passage: StoredPassage): boolean {
    return this.sentences.some((sentence) => isSame(sentence.passage, passage))
  }

  private render(passage: StoredPassage, firstNumber: number): string {
    const where = attributes({
      file: this.corpus.documentOf(passage.snapshotId).name,
      page: passage.page,
      [passage.kind === 'table' ? 'columns' : 'under']: passage.context,
    })
    const lines = passage.sentences.map((range, index) => `<s${firstNumber + index}>${asData(sliceOf(passage, range))}`)
    return `<passage${where}>\n${lines.join('\n')}\n</passage>`
  }
}

function isSame(a: StoredPassage, b: StoredPassage): boolean {
  return a.snapshotId === b.snapshotId && a.start === b.start
}
