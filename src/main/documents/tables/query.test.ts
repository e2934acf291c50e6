import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test, vi } from 'vitest'
import { documentOf } from '@testing/documents'
import { makeFolder } from '@testing/workspace'
import { createNodeHost } from '../../platform/node-host'
import { createParser } from '../process/parser'
import { queryFiles, tablesIn } from './query'

const parser = createParser(createNodeHost())
afterAll(() => parser.close())

async function filesOf(files) {
  return Promise.all(
    Object.entries(files).map(async ([name, content]) => {
      const document = await documentOf(name, content)
      return { name, load: () => document }
    }),
  )
}

async function tableOf(content, name = 'a.csv') {
  return tablesIn(await filesOf({ [name]: content }))[0]
}

async function column(...cells) {
  const table = await tableOf(['Name;Value', ...cells.map((cell, row) => `n${row};${cell}`)].join('\n'))
  return table.rows.map(([, value]) => value)
}

const SALES = 'Region,Units,Price\nNorth,10,2.5\nSouth,20,0.1\nNorth,30,0.2\n'

describe('typed copies', () => {
  test('leave out titles, blank rows, totals and notes', async () => {
    const table = await tableOf(
      'Sales by region;;\n\nRegion;Umsatz;Anteil\nNord;1.234,50 €;12,5 %\n;;\nSüd;2.000;7 %\nGesamt;3.234,50 €;19,5 %\nQuelle: Amt;;\n',
    )
    expect(table).toMatchObject({
      name: 'a',
      columns: ['Region', 'Umsatz', 'Anteil'],
      rows: [
        ['Nord', 1234.5, 12.5],
        ['Süd', 2000, 7],
      ],
      totals: [
        ['Gesamt', 3234.5, 19.5],
        ['Quelle: Amt', null, null],
      ],
    })
  })

  test('tell a total from a name', async () => {
    const { rows } = await tableOf('Film,Gross\nAlien,10\nTotal Recall,26\nUp,4\nSubtotal,40\nHeat,5\nJaws,1\n,46')
    expect(rows.map(([film]) => film)).toEqual(['Alien', 'Total Recall', 'Up', 'Heat', 'Jaws'])
  })

  test('keep the totals of a statement', async () => {
    const statement = '|Item|2022|\n|-|-|\n|Cash|1|\n|Stock|2|\n|Total current|3|\n|Land|4|\n|Total assets|7|'
    expect((await tableOf(statement, 'a.md')).rows).toHaveLength(5)
  })

  test.each([
    [
      ['$1,234.50', '(300)', '#N/A', '−2', '1 000', '5-'],
      [1234.5, -300, null, -2, 1000, -5],
    ],
    [
      ['1,5', '1.234', "2'000"],
      [1.5, 1234, 2000],
    ],
    [
      ['1,234', '12', 'pending'],
      [1234, 12, null],
    ],
    [
      ['00123', '456'],
      ['00123', '456'],
    ],
    [
      ['300', 'Alien', 'Up'],
      ['300', 'Alien', 'Up'],
    ],
    [
      ['13/02/2024', '01/03/2024'],
      ['2024-02-13', '2024-03-01'],
    ],
    [
      ['2/13/99', '1/3/24 2:05 PM'],
      ['1999-02-13', '2024-01-03 14:05'],
    ],
    [
      ['01.02.2024', '5 March 2024', 'Apr 7, 2024'],
      ['2024-02-01', '2024-03-05', '2024-04-07'],
    ],
    [
      ['01/02/2024', '03/04/2024'],
      ['01/02/2024', '03/04/2024'],
    ],
    [
      ['1', '#DIV/0!', '2', 'about 5', '3', 'A-17'],
      [1, null, 2, null, 3, 'A-17'],
    ],
  ])('read %j', async (cells, values) => {
    expect(await column(...cells)).toEqual(values)
  })

  test('have names that differ', async () => {
    const files = await filesOf({ '2024/Sales.csv': SALES, 'sales.tsv': 'a\tA\nx\t1', 'sales.csv': SALES })
    expect(tablesIn(files).map(({ name, columns }) => `${name} ${columns[1]}`)).toEqual([
      'sales Units',
      'sales_2 A_2',
      't_2024_Sales Units',
    ])
  })
})

describe('a query', () => {
  const query = async (sql) => queryFiles(parser, await filesOf({ 'sales.csv': SALES }), sql)

  test.each([
    ["SELECT count(*) FROM sales WHERE Region = 'North';", [[2]], [0, 2]],
    ['select sum(Price) from SALES where Units > 10 -- dear', [[0.3]], [1, 2]],
    ['SELECT count(*) FROM sales', [[3]], [0, 1, 2]],
    ['SELECT Region FROM sales ORDER BY Price LIMIT 1', [['South']], [1]],
    ['SELECT Units FROM sales WHERE Units > (SELECT avg(Units) FROM sales)', [[30]], null],
  ])('%s gives its result and the rows behind it', async (sql, rows, used) => {
    expect(await query(sql)).toMatchObject({ ok: true, rows, used, read: ['sales'] })
  })

  test('only reads, and reaches no file', async () => {
    const file = join(makeFolder(), 'other.db')
    for (const sql of [
      `ATTACH '${file}' AS other`,
      `VACUUM INTO '${file}'`,
      'WITH a AS (SELECT 1) DELETE FROM sales',
      'SELECT 1; DROP TABLE sales',
      'SELECT * FROM pragma_database_list',
      `SELECT load_extension('${file}')`,
      'SELECT random()',
      '',
    ])
      expect(await query(sql), sql).toEqual({ ok: false, reason: expect.stringMatching(/^Only one SELECT/) })
    expect(existsSync(file)).toBe(false)
  })

  test('is held to its rows, its memory and its time', { timeout: 60_000 }, async () => {
    const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)'
    expect((await query(`${endless} SELECT i FROM n`)).reason).toMatch(/more than 100,000 rows/)
    expect((await query('SELECT length(hex(zeroblob(400000000)))')).reason).toMatch(/out of memory/)
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    const stopped = query(`${endless} SELECT count(*) FROM n`).finally(() => vi.useRealTimers())
    await vi.waitUntil(() => vi.getTimerCount() > 0)
    vi.advanceTimersByTime(15_000)
    expect((await stopped).reason).toMatch(/within 15 seconds/)
    expect((await query('SELECT "Unit" FROM sales')).reason).toMatch(/sales has: "Region", "Units", "Price"/)
  })
})
