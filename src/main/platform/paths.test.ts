import { posix, win32 } from 'node:path'
import { expect, test } from 'vitest'
import { isWithin, prefixWithin, speltOnDisk } from './paths'

/** A disk that ignores case and the form of accents. Each entry is a path as it is spelt there, and where it leads. */
function diskOf(entries: Record<string, string>): (path: string) => string {
  const folded = (text: string) => text.normalize().toLowerCase()
  return (path) => {
    const found = Object.entries(entries).find(([spelt]) => folded(spelt) === folded(path))
    if (!found) throw new Error('ENOENT')
    return found[1] || found[0]
  }
}

test.each([
  ['c:/papers/ROE.PDF', 'C:\\Papers\\Roe.pdf'],
  ['c:\\papers\\', 'C:\\Papers'],
  ['c:\\papers\\deleted.pdf', 'C:\\Papers\\deleted.pdf'],
  ['z:\\notes', 'Z:\\Notes'],
])('on Windows %s is %s', (typed, spelt) => {
  const mapped = { 'Z:\\': '\\\\nas\\share\\', 'Z:\\Notes': '\\\\nas\\share\\Notes' }
  const disk = diskOf({ 'C:\\': '', 'C:\\Papers': '', 'C:\\Papers\\Roe.pdf': '', ...mapped })
  expect(speltOnDisk(typed, win32, disk)).toBe(spelt)
})

test('on macOS accents take the form that the disk has, and a link keeps its own name', () => {
  const disk = diskOf({ '/': '', '/tmp': '/private/tmp', '/tmp/Cafe\u0301': '/private/tmp/Cafe\u0301' })
  expect(speltOnDisk('/tmp/caf\u00e9', posix, disk)).toBe('/tmp/Cafe\u0301')
})

test.each([
  ['E:\\Papers\\a.pdf', 'E:\\', true],
  ['E:\\Papers', 'E:\\Papers', true],
  ['E:\\Papers 2\\a.pdf', 'E:\\Papers', false],
  ['F:\\Papers\\a.pdf', 'E:\\', false],
  ['\\\\nas\\share\\a.pdf', '\\\\nas\\share\\', true],
])('%s within %s: %s', (file, folder, expected) => {
  expect(isWithin(file, folder, win32)).toBe(expected)
  expect(`${file}\\`.startsWith(prefixWithin(folder, win32))).toBe(expected)
})
