import { expect } from '@playwright/test'
import { test } from './support/cli-fixtures'

test('query lists the tables of a folder or a file, and runs one statement over them', async ({ cli }) => {
  cli.write('docs/sales.csv', 'Sales in 2024\n\nRegion;Net sales\nNorth;1.200,5\nSouth;800\nTotal;2.000,5\n')
  cli.write('docs/staff.md', '| Region | Staff |\n|---|---|\n| North | 2 |\n| South | 4 |')
  const { tables } = await cli.json(0, 'query', '--file', 'docs/sales.csv')
  expect(tables).toMatchObject([
    { name: 'sales', source: expect.stringMatching(/docs.sales\.csv$/), columns: ['Region', 'Net sales'], rowCount: 2 },
  ])
  const sql = 'SELECT Region, "Net sales" / Staff AS each FROM sales JOIN staff USING (Region)'
  expect(await cli.json(0, 'query', sql, '--folder', 'docs')).toEqual({
    columns: ['Region', 'each'],
    rows: [
      ['North', 600.25],
      ['South', 200],
    ],
  })
  expect((await cli.json(1, 'query', 'SELECT * FROM runs', '--folder', 'docs')).error).toMatch(/no such table.*list/)
  expect((await cli.json(2, 'query')).error).toMatch(/--folder DIR or --file/)
})
