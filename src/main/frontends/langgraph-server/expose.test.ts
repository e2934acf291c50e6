import { symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { admitFolder } from './expose'

test('admits the listed folders and what is within them, and nothing else', async () => {
  const top = makeFolder({ 'open/..notes/a.md': 'a', 'also/b.md': 'b', 'open-not/c.md': 'c' })
  symlinkSync(join(top, 'open-not'), join(top, 'open/link'), 'junction')
  const env = { FOOTNOTE_SERVER_FOLDERS: [join(top, 'open'), join(top, 'also')].join(delimiter) }

  expect(await admitFolder('.', env)).toBe(join(top, 'open'))
  expect(await admitFolder('..notes', env)).toBe(join(top, 'open/..notes'))
  expect(await admitFolder(join(top, 'also'), env)).toBe(join(top, 'also'))
  for (const folder of ['..', '../open-not', '../missing', 'link', 'link/missing', top])
    await expect(admitFolder(folder, env), folder).rejects.toThrow('outside the folders')
})

test('admits none until some are listed', async () => {
  await expect(admitFolder(makeFolder(), {})).rejects.toThrow('FOOTNOTE_SERVER_FOLDERS')
})
