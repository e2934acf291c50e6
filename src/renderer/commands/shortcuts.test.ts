import { expect, test } from 'vitest'
import { describeShortcut, isShortcut } from './shortcuts'

const NONE = { code: '', ctrlKey: false, metaKey: false, shiftKey: false, altKey: false }

test.each([
  ['CmdOrCtrl+N', { key: 'n', ctrlKey: true }, false, true],
  ['CmdOrCtrl+N', { key: 'n', ctrlKey: true }, true, false],
  ['CmdOrCtrl+N', { key: 'n', metaKey: true }, true, true],
  ['CmdOrCtrl+N', { key: 'т', code: 'KeyN', ctrlKey: true }, false, true],
  ['CmdOrCtrl+N', { key: 'b', code: 'KeyN', ctrlKey: true }, false, false],
  ['CmdOrCtrl+L', { key: 'ł', code: 'KeyL', ctrlKey: true, altKey: true }, false, false],
  ['CmdOrCtrl+L', { key: 'L', ctrlKey: true, shiftKey: true }, false, false],
  ['CmdOrCtrl+=', { key: '+', ctrlKey: true, shiftKey: true }, false, true],
])('%s and %o, on a Mac: %s, match: %s', (shortcut, keys, onMac, matches) => {
  expect(isShortcut({ ...NONE, ...keys }, shortcut, onMac)).toBe(matches)
})

test.each([
  ['CmdOrCtrl+Shift+F', 'Ctrl+Shift+F', '⇧⌘F'],
  ['CmdOrCtrl+PageDown', 'Ctrl+PageDown', '⌘⇟'],
  ['F2', 'F2', 'F2'],
])('%s is written %s, and on a Mac %s', (shortcut, ...written) => {
  expect([describeShortcut(shortcut, false), describeShortcut(shortcut, true)]).toEqual(written)
})
