import type { CheckerEntry, EmbedderEntry } from './downloads'
import type { Input } from './protocol'
import type { Urgency } from './runtime'
import type { Checker, Embedder, Entailment } from './types'

/** Texts with as little in common as possible, so that the mean of their vectors is the part that all vectors share. */
const UNRELATED_TEXTS: readonly string[] = [
  'Knead the dough, then leave it to rise in a warm place for an hour.',
  'The court dismissed the appeal and ordered the tenant to pay costs.',
  'Mice that lacked the receptor developed fewer tumours than controls.',
  'Quarterly revenue rose by 12% while operating margins narrowed.',
  'She recorded her second album in Lisbon and toured with it in 1987.',
  'The function returns an error if the buffer is too small.',
  'Glaciers carved the valley, which now holds a chain of lakes.',
  'The home side equalised in the last minute of extra time.',
  'After the siege, the empire ceded its eastern provinces.',
  'We prove that the sequence converges under weaker assumptions.',
  'Thanks for your message; could we move the meeting to Thursday?',
  'Patients were randomly assigned to surgery or to physiotherapy.',
  'Tighten the bolts evenly and check the seal for leaks.',
  'Turnout was lowest among young voters in rural districts.',
  'The novel follows a widower who doubts his own memories.',
  'The telescope detected faint emission from a distant galaxy.',
]

type Encode = (inputs: Input[], urgency: Urgency, signal: AbortSignal) => Promise<Float32Array[] | null>

/**
 * Some models put every text in the same narrow cone, where the signs of a vector say almost nothing. Taking away what
 * all texts share spreads them out.
 */
export function centredEmbedder(entry: EmbedderEntry, encode: Encode): Embedder {
  let known: Float32Array | undefined

  async function embed(texts: string[], urgency: Urgency, signal: AbortSignal): Promise<Float32Array[] | null> {
    const inputs = [...texts, ...(known ? [] : UNRELATED_TEXTS)].map((text): Input => [text])
    const vectors = await encode(inputs, urgency, signal)
    if (vectors === null) return null
    const unrelated = vectors.splice(texts.length)
    const centre = (known ??= meanOf(unrelated))
    return vectors.map((vector) => vector.map((value, index) => value - (centre[index] ?? 0)))
  }

  return {
    id: entry.revision.slice(0, 8),
    isMultilingual: entry.isMultilingual,
    leastSimilarity: entry.leastSimilarity,
    embedQuery: async (query, signal) => (await embed([query], 'now', signal))?.[0] ?? null,
    embedPassages: (texts, signal) => embed(texts, 'background', signal),
  }
}

function meanOf(vectors: Float32Array[]): Float32Array {
  const [first = new Float32Array()] = vectors
  return first.map((_, index) => vectors.reduce((sum, vector) => sum + (vector[index] ?? 0), 0) / vectors.length)
}

/** Turns a classifier's logits into probabilities. */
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
