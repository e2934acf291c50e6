import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { storePassages } from '@testing/stored-passages'
import { makeFolder } from '@testing/workspace'
import { findIn } from './find'
import { openDatabase } from '../../store/database'
import { Corpus } from '../corpus'

const FILES = {
  'notes [old].md': ['Net\nINCOME rose in two steps.', 'Net income | 11,577', 'The firm’s EPS (a.k.a. C++) fell.'],
  '2024/q1.md': ['No net income.', '倉庫の猫は\n食べる。'],
}

function corpusOf() {
  const db = openDatabase(join(makeFolder(), 'footnote.db'))
  onTestFinished(() => void db.close())
  for (const [name, texts] of Object.entries(FILES)) storePassages(db, name, texts)
  const sources = Object.keys(FILES).map((name) => ({ source: `/${name}`, name, snapshotId: name, reason: null }))
  return new Corpus(
    db,
    sources.map((source) => ({ ...source, via: 'folder', state: 'read' })),
  )
}

test.each([
  ['net income', 3],
  ['income 11,577', 1],
  ['eps', 1],
  ['1,577', 0],
  ["firm's", 1],
  ['(a.k.a. C++)', 1],
  ['.*', 0],
  ['猫は食べる', 1],
  [' ', 0],
])('%j stands %i times', (wanted, total) => {
  const corpus = corpusOf()
  expect(findIn(corpus, wanted, corpus.snapshotIds).total).toBe(total)
})

test('a limit cuts the places, which show their lines, and not the total', () => {
  const corpus = corpusOf()
  expect(findIn(corpus, 'net income', corpus.snapshotIds, 2)).toMatchObject({
    total: 3,
    hits: [{ start: 0, end: 10, text: 'Net\nINCOME rose in two steps.' }, { text: 'Net income | 11,577' }],
  })
})

test('files are picked by path, subfolder or glob', () => {
  const corpus = corpusOf()
  expect(corpus.within(['notes [old].md'])).toEqual(['notes [old].md'])
  for (const pattern of ['2024', './2024/', '**/q?.md']) expect(corpus.within([pattern])).toEqual(['2024/q1.md'])
  expect(() => corpus.within(['202'])).toThrow('No file matches “202”')
})
