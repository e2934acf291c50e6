import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { storePassages } from '@testing/stored-passages'
import { makeFolder } from '@testing/workspace'
import { bestQuotes } from '../../extractive/best-quotes'
import type { Embedder, LocalModels, Reranker } from '../../models/encoders/types'
import { openDatabase } from '../../store/database'
import { annotationsOf, replaceKeyedAnnotations } from '../../store/library/annotations'
import { deleteUnusedSnapshots } from '../../store/library/erase'
import { storeVectors } from '../../store/library/vectors'
import { sliceOf } from '../../text/evidence'
import { mayBeEnglish } from '../../text/stop-words'
import { Corpus } from '../corpus'
import { SignIndex } from './embeddings'
import { createSearch } from './search'

const signal = new AbortController().signal
const SENSES = [/ferry|boat|Fähre/i, /noise|loud|laut/i, /battery/i, /fare|price/i]
const NOISE = 'Cabin noise on the ferry fell to 61 decibels.'
const BATTERY = 'The battery will last six years before replacement.'
const FARE = 'The adult fare stays at five pounds.'
const GERMAN = 'Die Batterie der Fähre wird nach sechs Jahren ersetzt, und das ist teuer.'
const DOCUMENTS = { survey: [NOISE, FARE], inspection: [BATTERY], bericht: [GERMAN] }

/** The embedder knows four senses. The reranker says what the test tells it to. */
function setUp(documents: Record<string, string[]> = DOCUMENTS) {
  const db = openDatabase(join(makeFolder(), 'footnote.db'))
  onTestFinished(() => void db.close())
  for (const [id, texts] of Object.entries(documents)) storePassages(db, id, texts)
  const vectorOf = (text: string) =>
    Float32Array.from({ length: 32 }, (_, at) => (SENSES[at % 4]?.test(text) ? 1 + at / 99 : 0))
  const embedded: string[] = []
  const embedder: Embedder = {
    id: 'first',
    isMultilingual: false,
    leastSimilarity: 0.6,
    embedQuery: async (query) => vectorOf(query),
    embedPassages: async (texts) => (embedded.push(...texts), texts.map(vectorOf)),
  }
  const state = { reranker: null as Reranker | null }
  const search = createSearch(db, { embedder: () => embedder, reranker: () => state.reranker } as LocalModels)
  const ids = Object.keys(documents)
  return {
    db,
    ids,
    search,
    embedder,
    embedded,
    state,
    rerankBy: (odds: (text: string) => number, isMultilingual = false) =>
      (state.reranker = { isMultilingual, score: async (_, texts) => texts.map(odds) }),
    find: async (query: string, scope = ids, limit = 5) =>
      (await search.find(query, scope, limit, signal)).map(({ text }) => text),
    quote: async (question: string) => {
      const sources = ids.map((id) => ({ source: `/${id}`, name: id, snapshotId: id, reason: null }))
      const corpus = new Corpus(
        db,
        sources.map((source) => ({ ...source, via: 'folder', state: 'read' })),
      )
      const { ranges } = await bestQuotes(corpus, question, 5, { search, signal })
      return ranges.map((range) => sliceOf(corpus.passageAt(range), range))
    },
  }
}

test('meaning finds what words miss, only within the scope, and nothing for nonsense', async () => {
  const { db, ids, find } = setUp()
  expect(await createSearch(db).find('What is the price?', ids, 5, signal)).toEqual([])
  expect(await find('What is the price?')).toEqual([FARE])
  expect(await find('What is the price?', ['inspection'])).toEqual([])
  expect(await find('zzz "OR* (')).toEqual([])
})

test('a passage with no vector yet keeps the place that its words earn', async () => {
  const filler = Array.from({ length: 40 }, (_, index) => `Line ${index}.`)
  const { search, find, embedded } = setUp({ old: ['The boat left.'], fresh: ['The ferry timetable.', ...filler] })
  await search.embed(['old'], signal)
  expect(await find('ferry timetable')).toEqual(['The ferry timetable.', 'The boat left.'])
  expect(embedded).toHaveLength(1)
})

test('the document in use is embedded first, whichever folder has it', async () => {
  const { search, embedded } = setUp({
    a: [NOISE],
    b: [FARE],
    c: [GERMAN],
    used: [BATTERY],
    elsewhere: ['A web page.'],
  })
  search.prefer(['elsewhere', 'used'])
  const folders = [
    ['a', 'b'],
    ['c', 'used'],
  ]
  await Promise.all(folders.map((ids) => search.embedInBackground(ids, signal, () => undefined)))
  // The first folder had begun before the second was known.
  const order = embedded.map((text) => text.split('\n').at(-1))
  expect(order.slice(0, 2)).toEqual([NOISE, BATTERY])
  expect(order.slice(2)).toEqual(expect.arrayContaining([GERMAN, FARE]))
  expect(order).toHaveLength(4)
})

test('embedding goes on where it stopped, never does a passage twice, and starts again for another model', async () => {
  const { search, embedder, embedded, ids } = setUp({
    long: Array.from({ length: 9 }, (_, index) => `Boat ${index}.`),
    empty: [],
  })
  const stop = new AbortController()
  const stopped = search.embed(ids, stop.signal)
  await Promise.resolve()
    .then(() => undefined)
    .then(() => stop.abort(new Error('Stopped')))
  await expect(stopped).rejects.toThrow('Stopped')
  expect(search.unembedded(ids)).toEqual(ids)
  await Promise.all([search.embed(ids, signal), search.embed(ids, signal)])
  expect([embedded.length, search.unembedded(ids)]).toEqual([9, []])

  embedder.id = 'second'
  expect(search.unembedded(ids)).toEqual(ids)
  await search.embed(ids, signal)
  expect([embedded.length, search.unembedded(ids)]).toEqual([18, []])
})

test('vectors go with their snapshot and leave no bytes, even if it goes while they are being made', async () => {
  const { db, search, embedder } = setUp()
  await search.embed(['inspection'], signal)
  const vector = db.prepare('SELECT vector FROM passage_vectors').pluck().get() as Buffer
  const isOnDisk = () => (db.pragma('wal_checkpoint(TRUNCATE)'), readFileSync(db.name).includes(vector))
  expect(isOnDisk()).toBe(true)
  embedder.embedPassages = async (texts) => (db.exec('DELETE FROM snapshots'), texts.map(() => new Float32Array(32)))
  await search.embed(['survey'], signal)
  for (const table of ['passage_vectors', 'passage_signs', 'embedded_snapshots'])
    expect(db.prepare(`SELECT * FROM ${table}`).all()).toEqual([])
  expect(isOnDisk()).toBe(false)
})

test('the reranker reorders English, leaves other languages to a multilingual one, and costs only its part when it fails', async () => {
  const texts = ['The ferry left.', 'The ferry left the quay.', ...Array.from({ length: 4 }, () => 'Rain.')]
  const { search, ids, find, state, rerankBy } = setUp({ log: texts, bericht: [GERMAN] })
  rerankBy((text) => (text.includes('quay') ? 9 : -9))
  const found = await search.find('ferry', ids, 5, signal)
  expect(found[0]).toMatchObject({ text: texts[1], relevance: expect.closeTo(1) })
  expect(found.find(({ text }) => text === GERMAN)?.relevance).toBeNull()
  rerankBy(() => 9, true)
  expect(await search.judge('Wie laut ist die Fähre?', [GERMAN, NOISE], signal)).toEqual([
    expect.closeTo(1),
    expect.closeTo(1),
  ])
  state.reranker = { isMultilingual: false, score: async () => null }
  expect((await find('ferry'))[0]).toBe(texts[0])
})

test('only a multilingual embedder is asked in another language', async () => {
  const { find, embedder } = setUp({ survey: [NOISE, FARE] })
  expect(await find('Wie laut ist die Fähre?')).toEqual([])
  embedder.isMultilingual = true
  expect(await find('Wie laut ist die Fähre?')).toEqual([NOISE])
})

test('in a large library, common words still rank passages, and still find them where rare ones do not', async () => {
  const common = Array.from({ length: 4_001 }, () => 'Harbour news.')
  const rare = [...Array.from({ length: 400 }, () => 'Dredging news.'), 'Harbour dredging.']
  const other = Array.from({ length: 5_000 }, () => 'Rain.')
  const { db, ids } = setUp({ common, rare, other })
  const best = async (scope: string[]) => (await createSearch(db).find('harbour dredging', scope, 1, signal))[0]?.text
  expect([await best(ids), await best(['common'])]).toEqual(['Harbour dredging.', 'Harbour news.'])
})

test('the nearest by signs are those that differ in fewest, from vectors added later too', () => {
  const { db } = setUp({ log: Array.from({ length: 6 }, () => 'x') })
  const flipped = (count: number) => Float32Array.from({ length: 64 }, (_, at) => (63 - at < count ? -1 : 1))
  const store = (start: number, count: number) =>
    storeVectors(db, 'first', [{ snapshotId: 'log', start, vector: flipped(count) }])
  const index = new SignIndex(db, 'first')
  const nearest = (limit: number) => index.nearest(flipped(0), ['log'], limit).map(({ start }) => start)
  for (const [passage, count] of [40, 3, 64, 33, 33].entries()) store(2 * passage, count)
  expect([nearest(1), nearest(2), nearest(4), nearest(9)]).toEqual([[2], [2, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8]])
  store(10, 1)
  expect(nearest(1)).toEqual([10])
})

test('Quotes only drops a coincidence of words, adds a sure paraphrase, and keeps what cannot be judged', async () => {
  const { quote, rerankBy } = setUp()
  expect(await quote('How do I replace a car battery?')).toEqual([BATTERY])
  rerankBy(() => -8)
  expect(await quote('How do I replace a car battery?')).toEqual([])
  expect(await quote('When is the battery replaced?')).toEqual([BATTERY])
  expect(await quote('Wann wird die alte Batterie ersetzt?')).toEqual([GERMAN])
  rerankBy((text) => (text.includes(NOISE) ? 1 : -8))
  expect(await quote('How loud is the boat?')).toEqual([])
  rerankBy((text) => (text.includes(NOISE) ? 6 : -8))
  expect(await quote('How loud is the boat?')).toEqual([NOISE])
})

test.each([
  ['battery wear', true],
  ['Who directed Amélie and Léon?', true],
  ['TNF-α raises IL-1β levels in mice.', true],
  ['Sex determination in somatic cells occurs in birds.', true],
  ['Pourquoi les traversées sont-elles annulées ?', false],
  ['Tại sao phà bị hủy?', false],
  ['渡轮 battery 能用多久', false],
  ['Почему отменили рейсы?', false],
  [
    'Kapal feri listrik itu menghemat banyak biaya selama setahun karena harga solar terus naik sementara tarif listrik tetap rendah sehingga dewan kota memutuskan untuk memperpanjang uji coba sampai tahun depan.',
    false,
  ],
])('%j may be English: %s', (text, expected) => {
  expect(mayBeEnglish(text)).toBe(expected)
})

test('a highlight wins a near tie and no more, is replaced by its key, and goes with its snapshot', async () => {
  const texts = ['The sluice gate was mended.', 'The sluice gate was mended again.', 'The garden gate is green.']
  const { db, find } = setUp({ log: [...texts, NOISE, FARE, BATTERY] })
  const rest = { kind: 'highlight' as const, page: null, boxes: [], comment: null, colour: null, key: 'A' }
  const highlight = (word: string) => {
    const start = texts.join('\n').indexOf(word)
    replaceKeyedAnnotations(db, 'log', [{ ...rest, start, end: start + word.length }])
  }
  expect(await find('sluice gate')).toEqual(texts)
  highlight('again')
  expect(await find('sluice gate')).toEqual([texts[1], texts[0], texts[2]])
  highlight('garden')
  expect(await find('sluice gate')).toEqual(texts)

  expect(annotationsOf(db, 'log')).toHaveLength(1)
  await Array.fromAsync(deleteUnusedSnapshots(db, signal))
  expect(annotationsOf(db, 'log')).toEqual([])
})
