import { expect, test } from 'vitest'
import { makePdf } from '@testing/pdf'
import { makeFolder, openFootnote } from '@testing/workspace'

test('a citation that crosses a page break is highlighted on both pages', async () => {
  const pdf = await makePdf([
    'The pier was rebuilt in the spring. After the storm that winter, the owners of the',
    'night ferry raised the fare to 4 pounds. Nobody objected.',
  ])
  const footnote = openFootnote()
  const { report } = await footnote.research('What is the night ferry fare?', { folder: makeFolder({ 'a.pdf': pdf }) })
  const { snapshotId, start, end } = report.citations[0]!
  expect(report.citations[0]).toMatchObject({
    page: 1,
    quote: 'After the storm that winter, the owners of the night ferry raised the fare to 4 pounds.',
  })
  const opened = { snapshotId, password: null }

  expect(await footnote.workspace.call('getPageSizes', opened)).toHaveLength(2)
  const marks = await footnote.workspace.call('locateQuote', { ...opened, start, end })
  expect(marks.map(({ page }) => page)).toEqual([1, 2])
  const under = async ({ page, boxes }: (typeof marks)[number]) => {
    const { words, image } = await footnote.workspace.call('renderPage', { ...opened, page, width: 400 })
    expect(image.length).toBeGreaterThan(500)
    const isMarked = ([x, y, w, h]: number[]) =>
      boxes.some(([left, top, width, height]) => {
        const [across, down] = [x! + w! / 2 - left, y! + h! / 2 - top]
        return across > 0 && across < width && down > 0 && down < height
      })
    return words.flatMap(({ text, box }) => (isMarked(box) ? text : [])).join(' ')
  }
  expect(await Promise.all(marks.map(under))).toEqual([
    'After the storm that winter, the owners of the',
    'night ferry raised the fare to 4 pounds.',
  ])
})

test('a quoted row comes with the headings of its columns, and prose with none', async () => {
  const text = 'The pier was rebuilt.\n\n| Item | 2023 | 2022 |\n|---|---|---|\n| Fuel | 7 | 9 |\n| Fares | 12 | 10 |\n'
  const footnote = openFootnote()
  const { report } = await footnote.research('Was the pier rebuilt?', { folder: makeFolder({ 'a.md': text }) })
  const { snapshotId } = report.citations[0]!
  const saved = (await footnote.workspace.call('getSnapshot', { snapshotId })).text
  const rowsOf = (words: string) => {
    const start = saved.indexOf(words)
    return footnote.workspace.call('getQuotedRows', { snapshotId, start, end: start + words.length })
  }
  expect(await rowsOf('Fares | 12 | 10')).toMatchObject({
    columns: ['Item', '2023', '2022'],
    rows: [['Fares', '12', '10']],
  })
  expect(await rowsOf('The pier was rebuilt.')).toBeNull()
})
