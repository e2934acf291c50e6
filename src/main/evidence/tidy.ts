import { textOf } from '@shared/report/reading'
import type { Block, Sentence } from '@shared/report/schema'
import { bare } from '../text/folding'

/** Shorter sentences recur innocently. */
const SHORTEST_REPEAT = 30
const NOTHING_TO_SAY = /^(none|na|notapplicable|nonefound|noneidentified)$/

/** Leaves out sections with nothing in them, and sentences that an earlier paragraph has said already. */
export function tidy(blocks: Block[]): Block[] {
  const said = new Set<string>()
  const isNew = (sentence: Sentence): boolean => {
    const wording = bare(textOf(sentence))
    // With a citation, "None" is an answer.
    const isFiller = NOTHING_TO_SAY.test(wording) && sentence.citations.length === 0
    if (isFiller || said.has(wording)) return false
    if (wording.length >= SHORTEST_REPEAT) said.add(wording)
    return true
  }
  const filled = blocks.flatMap((block): Block[] => {
    if (block.type !== 'paragraph') return [block]
    const sentences = block.sentences.filter(isNew)
    return sentences.length === 0 ? [] : [{ ...block, sentences }]
  })
  return filled.reduceRight<Block[]>((after, block) => {
    const [next] = after
    const isEmpty = block.type === 'heading' && (!next || (next.type === 'heading' && next.level <= block.level))
    return isEmpty ? after : [block, ...after]
  }, [])
}
