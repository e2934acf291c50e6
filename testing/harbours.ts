import { evidenceIn, sentencesIn } from './cooperative-model'
import type { Script } from './scripted-model'

export const HARBOUR_QUESTION = 'What did the harbour survey count?'
const HARBOURS = ['Skarvik', 'Tolmouth'] as const
const MEASURES = ['boats', 'pilots', 'berths', 'cranes', 'sheds'] as const

export type Figure = `${(typeof HARBOURS)[number]} ${(typeof MEASURES)[number]}`
export type Figures = Record<Figure, number>
export const FIGURES = HARBOURS.flatMap((name) => MEASURES.map((measure): Figure => `${name} ${measure}`))

export const USUAL_FIGURES = Object.fromEntries(FIGURES.map((figure, index) => [figure, 400 - 23 * index])) as Figures

/** A file for each harbour: two figures in one sentence, one in the next, and two in a table's row. */
export function surveyFiles(figures: Figures): Record<string, string> {
  const files = HARBOURS.map((name) => {
    const [boats, pilots, berths, cranes, sheds] = MEASURES.map((measure) => figures[`${name} ${measure}`])
    const text = `# ${name}

At ${name}, the harbour survey counted ${boats} boats and ${pilots} pilots. The harbour survey also counted ${berths} berths along the ${name} quay.

| Harbour survey count | Cranes | Sheds |
| --- | --- | --- |
| ${name} harbour | ${cranes} | ${sheds} |
`
    return [`${name.toLowerCase()}.md`, text]
  })
  return Object.fromEntries(files)
}

export interface SurveyClaim {
  text: string
  /** Words of each passage that it cites. */
  cites: string[]
  calculation?: string
  restsOn: Figure[]
}

/** A claim for each figure, one on none, a sum, a figure worked out from that sum, and a summary that cites nothing. */
export function surveyClaims(figures: Figures): SurveyClaim[] {
  const plain = HARBOURS.flatMap((name): SurveyClaim[] => {
    const passages = [`At ${name},`, `At ${name},`, `the ${name} quay`, `${name} harbour |`, `${name} harbour |`]
    return [
      ...MEASURES.map((measure, index): SurveyClaim => {
        const figure: Figure = `${name} ${measure}`
        return { text: `${name} has ${figures[figure]} ${measure}`, cites: [passages[index]!], restsOn: [figure] }
      }),
      { text: `Pilots work at ${name}`, cites: [`At ${name},`], restsOn: [] },
    ]
  })
  const [first, second] = [figures['Skarvik boats'], figures['Tolmouth boats']]
  const restsOn: Figure[] = ['Skarvik boats', 'Tolmouth boats']
  const sum = first + second
  return [
    { text: `The two fleets come to ${sum} boats`, cites: [], restsOn },
    {
      text: `Above all, Skarvik offers ${figures['Skarvik berths']} berths [A]`,
      cites: [],
      restsOn: ['Skarvik berths'],
    },
    ...plain,
    {
      text: `In all there are ${sum} boats`,
      cites: ['At Skarvik,', 'At Tolmouth,'],
      calculation: `${first} + ${second}`,
      restsOn,
    },
    {
      text: `A daily visit to all boats makes ${sum * 365} visits a year`,
      cites: [],
      calculation: `${sum} * 365`,
      restsOn,
    },
  ]
}

/** Records every sentence that it is shown, and writes those claims. */
export function surveyScript(figures: Figures): Script {
  return (request) => {
    if (request.role === 'analyst') {
      const findings = sentencesIn(request).map(({ number }) => ({ sentences: [number], note: 'A count.' }))
      return { json: { findings, unanswered: null } }
    }
    if (request.role !== 'writer') return undefined
    const aliasOf = (words: string): string =>
      `[${evidenceIn(request).find(({ quote }) => quote.includes(words))?.alias}]`
    const lines = surveyClaims(figures).map(
      ({ text, cites, calculation }) =>
        `${text} ${cites.map(aliasOf).join('')}${calculation ? `[= ${calculation}]` : ''}`.trim() + '.',
    )
    return {
      text: `# The harbour survey\n\n${lines.slice(0, 2).join(' ')}\n\n## Findings\n\n${lines
        .slice(2)
        .map((line) => `1. ${line}`)
        .join('\n')}`,
    }
  }
}
