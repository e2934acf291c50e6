import { expect, test } from 'vitest'
import { attach } from './sources'

const nothing = { folder: null, files: [] }
const folder = (path: string) => ({ path, kind: 'folder' as const, problem: null })
const file = (path: string) => ({ path, kind: 'file' as const, problem: null })

test('the first folder becomes the folder, and later ones are added like files', () => {
  expect(attach(nothing, null, [file('/a.md'), folder('/one'), folder('/two')])).toEqual({
    folder: '/one',
    files: [
      { path: '/a.md', kind: 'file' },
      { path: '/two', kind: 'folder' },
    ],
  })
})

test('a thread keeps the folder that it has', () => {
  expect(attach(nothing, '/one', [folder('/one'), folder('/two')])).toEqual({
    folder: null,
    files: [{ path: '/two', kind: 'folder' }],
  })
})

test('a path is added once, and one with a problem not at all', () => {
  const once = attach(nothing, null, [file('/a.md')])
  expect(attach(once, null, [file('/a.md'), { ...folder('/gone'), problem: 'It does not exist.' }])).toEqual(once)
})
