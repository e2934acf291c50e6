import type { Checker, Entailment } from '../../checker'
import type { CheckerEntry } from './catalogue'
import type { Encode } from './embedder'

/** Turns a classifier's logits into chances. */
export function entailmentBy({ labels }: CheckerEntry, encode: Encode): Checker['entail'] {
  return async (inferences, signal) => {
    const entailments: Entailment[] = []
    // A job each, so that a search never waits for more than one.
    for (const { evidence, claim } of inferences) {
      const [logits] = (await encode([[evidence, claim]], 'now', signal)) ?? []
      if (!logits) return null
      const total = logits.reduce((sum, logit) => sum + Math.exp(logit), 0)
      const chanceOf = (label: number): number => Math.exp(logits[label] ?? -Infinity) / total
      entailments.push({ implies: chanceOf(labels.implies), denies: chanceOf(labels.denies) })
    }
    return entailments
  }
}
