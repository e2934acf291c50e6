import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { SearchSettings } from '@shared/contract/library'
import { bestQuotes } from '../src/main/extractive/best-quotes'
import { Corpus } from '../src/main/library/corpus'
import { Library } from '../src/main/library/library'
import { createSearch } from '../src/main/library/search/search'
import { Encoders } from '../src/main/models/encoders/encoders'
import { openDatabase } from '../src/main/store/database'
import { sliceOf } from '../src/main/text/evidence'
import { report } from './support/figures'
import { hostWithModels, recordsOf, searchSets } from './support/search-sets'

// Does a German question find its English passage? The sample's documents lie among some of HotpotQA's paragraphs.
// A language model wrote the questions.

const OTHER_DOCUMENTS = 200
const QUOTES = 5

/** Each with words that its answer has. */
const ANSWERED: [question: string, answer: string][] = [
  ['Wie viel Betriebskosten hat die elektrische Fähre eingespart?', 'in running costs'],
  ['Warum fielen im Winter Fahrten aus?', 'sea spray froze'],
  ['Wie lange hält die Batterie, bis sie ersetzt werden muss?', 'six and a half years'],
  ['Was würde eine neue Batterie kosten?', '£620,000'],
  ['Wie lange gilt die Garantie?', 'first five years'],
  ['Was ist die wahrscheinlichste Ursache für den zusätzlichen Verschleiß?', 'Fast charging'],
  ['Wann wurde das Schiff inspiziert?', '8 April 2025'],
  ['Wie viele Fahrgäste hat die Kittiwake befördert?', '189,400'],
  ['Wie lange dauert eine Überfahrt?', '14 minutes'],
  ['Wie viele Fahrräder passen auf den Katamaran?', '20 bicycles'],
  ['Wie viel Kohlendioxid stieß das Dieselboot aus?', '830 tonnes'],
  ['Welchen Anteil der Anschaffung zahlte ein staatlicher Zuschuss?', '60%'],
  ['Wann wurde am Ladearm eine Heizung eingebaut?', '12 February'],
  ['Wie hat der Ausschuss über die Verlängerung des Pilotprojekts abgestimmt?', 'seven to two'],
  ['Wie viel Unterricht haben die Schüler versäumt?', 'nine mornings'],
  ['Was kostet die Rückfahrkarte für Erwachsene?', '£4.80'],
  ['Wie stark ist der Lärm in der Kabine gesunken?', '61 decibels'],
  ['Wie viele Antworten gingen bei der Umfrage ein?', '1,146'],
  ['Welche Änderung wünschten sich die Fahrgäste am häufigsten?', 'text message'],
  ['Wie viele Einwohner halten den Dienst für zuverlässig?', '58%'],
  ['Wartungskosten der Fähre', '£41,000'],
  ['Welche Kosten lässt die Auswertung laut dem Kämmerer weg?', 'grid capacity'],
]
const UNANSWERED = [
  'Wie lange hält der Akku eines Smartphones?',
  'Wie backt man ein Sauerteigbrot?',
  'Welche Nebenwirkungen hat Ibuprofen?',
  'Wie hoch ist die Mehrwertsteuer in Österreich?',
  'Wie heißt der Kapitän der Fähre?',
  'Was kostet ein Zugticket nach Hamburg?',
  'Warum schmelzen die Gletscher in den Alpen?',
  'Gibt es an Bord ein Restaurant?',
]

const { signal } = new AbortController()
const base = hostWithModels()
const folder = join(base.home, 'documents')
mkdirSync(folder, { recursive: true })
cpSync(join(base.resources, 'sample', 'documents'), folder, { recursive: true })
const others = searchSets(z.string().parse(process.argv.at(-1))).flatMap(recordsOf)
for (const { _id, title, text } of others.slice(0, OTHER_DOCUMENTS))
  writeFileSync(join(folder, `${_id}.md`), `# ${title}\n\n${text}\n`)

function shareOf(flags: boolean[]): number {
  return Number((flags.filter(Boolean).length / Math.max(1, flags.length)).toFixed(2))
}

async function measure(embedder: SearchSettings['embedder']): Promise<Record<string, number>> {
  const host = { ...base, home: join(base.home, embedder) }
  const db = openDatabase(join(host.home, 'footnote.db'))
  const encoders = new Encoders(db, host, () => false)
  await encoders.handlers.chooseSearchModels({ embedder })
  const search = createSearch(db, encoders)
  const library = new Library(db, host, search)
  await search.prepare(signal)
  const sources = await library.sources.read(
    { folder },
    { signal, onProgress: () => undefined, embeddingWaitMs: Infinity },
  )
  await library.close()
  const corpus = new Corpus(db, sources)
  const quotesFor = async (question: string): Promise<string[]> =>
    (await bestQuotes(corpus, question, QUOTES, { search, signal })).ranges.map((range) =>
      sliceOf(corpus.passageAt(range), range),
    )

  const results = []
  for (const [question, answer] of ANSWERED) {
    const hits = await search.find(question, corpus.snapshotIds, QUOTES, signal)
    const quotes = (await quotesFor(question)).map((quote) => quote.includes(answer))
    results.push({ rank: hits.findIndex(({ text }) => text.includes(answer)) + 1, quotes })
  }
  const strays = []
  for (const question of UNANSWERED) strays.push((await quotesFor(question)).length > 0)
  for (const note of search.notes()) console.warn(note)
  await search.close()
  return {
    'the first hit has the answer': shareOf(results.map(({ rank }) => rank === 1)),
    'the first five hits have it': shareOf(results.map(({ rank }) => rank > 0)),
    'Quotes only quotes it': shareOf(results.map(({ quotes }) => quotes.includes(true))),
    'quotes that have it': shareOf(results.flatMap(({ quotes }) => quotes)),
    'Quotes only quotes though nothing answers': shareOf(strays),
  }
}

const [multilingual, english] = [await measure('multilingual'), await measure('english')]
report(
  Object.entries(multilingual).map(([name, value]) => ({
    measure: `German questions: ${name}`,
    value,
    baseline: { name: 'the English models', value: english[name] ?? NaN },
  })),
)
