import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { Log } from './log'
import { loadWindowState, placeOnScreen } from './window-state'

const LAPTOP = { x: 0, y: 25, width: 1280, height: 775 }
const MONITOR = { x: -2560, y: 0, width: 2560, height: 1440 }
const ON_MONITOR = { x: -2000, y: 100, width: 1000, height: 1200 }

test('a window opens where it was, if that is still on a screen', () => {
  expect(placeOnScreen(ON_MONITOR, LAPTOP, [LAPTOP, MONITOR])).toEqual(ON_MONITOR)
  expect(placeOnScreen(ON_MONITOR, LAPTOP, [LAPTOP])).toEqual({ x: 140, y: 25, width: 1000, height: 775 })
  expect(placeOnScreen({ x: 1200, y: -300, width: 900, height: 600 }, LAPTOP, [LAPTOP])).toMatchObject({
    x: 380,
    y: 25,
  })
  expect(placeOnScreen(null, LAPTOP, [LAPTOP])).toEqual(LAPTOP)
})

test('a damaged record of the window costs only what is damaged', () => {
  const folder = makeFolder({ cut: '{"zoom":', odd: '{"zoom":90,"theme":"dark"}' })
  expect(loadWindowState(join(folder, 'cut'))).toEqual({ bounds: null, isMaximized: false, zoom: 1, theme: 'system' })
  expect(loadWindowState(join(folder, 'odd'))).toMatchObject({ zoom: 1, theme: 'dark' })
})

test('the log says where an error arose, never what it said, and stays within its size', () => {
  const folder = makeFolder()
  const log = new Log(join(folder, 'footnote.log'), 4000)
  const error = Object.assign(new TypeError('The key sk-secret\n    at secret.txt:1:2'), { code: 'EBAD' })
  log.failure('run', error)
  log.failure('run', 'secret')
  expect(readFileSync(log.path, 'utf8')).toMatch(/run failed: TypeError EBAD\n {4}at .*shell\.test\.ts/)
  expect(readFileSync(log.path, 'utf8')).not.toContain('secret')

  for (let line = 0; line < 400; line++) log.note(`line ${line}`)
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).size <= 4000)).toEqual([true, true])
  expect(readFileSync(log.path, 'utf8')).toMatch(/line 399\n$/)
})
