import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { writeUserFile } from './files'

test('files that are written into one folder at once each get their own content, and nothing else is left', async () => {
  const [folder, names] = [makeFolder(), ['a.md', 'b.md', 'c.md']]
  await Promise.all(names.map((name) => writeUserFile(join(folder, name), name)))
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(names)
})
