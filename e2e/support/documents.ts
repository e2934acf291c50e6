export const QUESTION = 'How much honey did the orchard hives produce?'
export const ANSWER = 'The orchard hives produced 412 kilograms of honey in the second season.'

export const NOTES = {
  'harvest.md': `# Harvest notes\n\n${ANSWER}\n`,
  'fences.txt': 'The north fence was repaired in March after a storm brought down two posts.\n',
}

/** Paragraphs that share no word of substance with the question. */
export function filler(count: number): string {
  const paragraph = (index: number): string => `Entry ${index + 1} records light rain and a steady westerly wind.`
  return Array.from({ length: count }, (_, index) => paragraph(index)).join('\n\n')
}
