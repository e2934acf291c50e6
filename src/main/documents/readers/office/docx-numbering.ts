import { numeral } from '../numerals'
import { bulletLabel } from '../symbol-fonts'
import { childAt, childrenOf, type XmlElement } from '../xml/tree'

const SAMPLES: Record<string, string> = { lowerLetter: 'a', upperLetter: 'A', lowerRoman: 'i', upperRoman: 'I' }
const LEVELS = 9
const LONGEST_PATTERN = 100

/** Counts one more paragraph of a list, and gives its label, such as "2.1" or "(b)". */
export type Numbering = (listId: string | undefined, level: number) => string

/** Word stores no numbers, only how to count them, yet contracts and reports refer to their clauses by number. */
export function numberingOf(root: XmlElement | undefined): Numbering {
  const lists = new Map(childrenOf(root, 'num').map((list) => [list.attributes.numId, list]))
  const schemes = new Map(childrenOf(root, 'abstractNum').map((scheme) => [scheme.attributes.abstractNumId, scheme]))
  const counters = new Map<XmlElement, number[]>()
  const begun = new Set<string>()

  return (listId, level) => {
    const list = lists.get(listId)
    const scheme = schemes.get(childAt(list, 'abstractNumId')?.attributes.val)
    if (!list || !scheme || !(level >= 0 && level < LEVELS)) return ''
    const definitionOf = (at: number): XmlElement | undefined =>
      childAt(levelIn(list, 'lvlOverride', at), 'lvl') ?? levelIn(scheme, 'lvl', at)
    const setting = (at: number, name: string): string | undefined => childAt(definitionOf(at), name)?.attributes.val
    const startOf = (at: number): number => Number(setting(at, 'start') ?? 1)

    // Lists of one scheme go on counting from each other, unless one says where it starts.
    const restart = childAt(levelIn(list, 'lvlOverride', level), 'startOverride')?.attributes.val
    const before = counters.get(scheme) ?? []
    const counts = Array.from({ length: level }, (_, at) => before[at] ?? startOf(at))
    const restarts = restart !== undefined && !begun.has(`${listId} ${level}`)
    counts.push(restarts ? Number(restart) : (before[level] ?? startOf(level) - 1) + 1)
    begun.add(`${listId} ${level}`)
    counters.set(scheme, counts)

    if (setting(level, 'numFmt') === 'none') return ''
    if (setting(level, 'numFmt') === 'bullet')
      return bulletLabel(
        setting(level, 'lvlText') ?? '',
        childAt(definitionOf(level), 'rPr', 'rFonts')?.attributes.ascii,
      )
    const isAllFigures = childAt(levelIn(scheme, 'lvl', level), 'isLgl') !== undefined
    return (setting(level, 'lvlText') ?? '').slice(0, LONGEST_PATTERN).replace(/%(\d)/g, (_, digit: string) => {
      const at = Number(digit) - 1
      return numeral(counts[at] ?? 1, isAllFigures ? undefined : SAMPLES[setting(at, 'numFmt') ?? ''])
    })
  }
}

function levelIn(parent: XmlElement, name: string, level: number): XmlElement | undefined {
  return childrenOf(parent, name).find(({ attributes }) => Number(attributes.ilvl) === level)
}
