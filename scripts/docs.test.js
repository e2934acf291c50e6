import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from './setup/paths.js'

const prose = (path) => readFileSync(path, 'utf8').replace(/```[^]*?```/g, '')
const anchorsOf = (path) =>
  [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test('every link in the docs leads to a file and a heading that exist', () => {
  const links = globSync(['*.md', 'docs/**/*.md'], { cwd: ROOT }).flatMap((page) =>
    [
      ...prose(join(ROOT, page))
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ].map(([, file, anchor]) => ({ page, file, anchor })),
  )
  const broken = links.filter(({ page, file, anchor }) => {
    const path = file === '' ? join(ROOT, page) : join(ROOT, dirname(page), file)
    return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor))
  })
  expect(links.length).toBeGreaterThan(50)
  expect(broken).toEqual([])
})
