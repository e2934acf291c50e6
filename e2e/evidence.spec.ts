import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chartPdf } from '../testing/chart'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixtures'

const SQL = "SELECT count(*) AS crossings, sum(Passengers) AS passengers FROM crossings WHERE Weather = 'Fog'"
const rows = Array.from({ length: 40 }, (_, row) => `Crossing ${row + 1},${row % 8 ? 'Clear' : 'Fog'},${100 + row}`)

test('a query’s citation opens its SQL and rows, and a picture’s its region', async ({ launch, makeFolder, model }) => {
  model.script = ({ role, turn, text }) => {
    if (role !== 'ask') return undefined
    const tools = [
      { name: 'query', args: { sql: SQL } },
      { name: 'view_page', args: { document: 'harbour.pdf', page: 1, figure: 'Figure 1' } },
    ]
    const [query, picture] = [/(\S+) Code ran/, /(\S+) A picture/].map((alias) => alias.exec(text)?.[1])
    return turn === 0
      ? { tools }
      : { text: `Crossings in fog carried 580 passengers ${query}. Summer had about 210 a day ${picture}.` }
  }
  const folder = makeFolder('harbour', { 'crossings.csv': ['Name,Weather,Passengers', ...rows].join('\n') })
  writeFileSync(join(folder, 'harbour.pdf'), await chartPdf())
  const window = await launch(model.env)
  await window.chooseKind('Ask')
  await window.ask('How busy is the ferry?', folder)
  await expect(window.answers).toHaveAttribute('aria-busy', 'false')
  const citations = window.answers.getByRole('button', { name: /^Citation \d+/ })

  await citations.first().click()
  const query = window.source.getByRole('region', { name: 'Query' })
  await expect(query).toContainText(SQL)
  await expect(query.getByRole('table').first()).toContainText('580')
  await expect(query.getByRole('cell', { name: /^Crossing/ })).toHaveText(
    [1, 9, 17, 25, 33].map((n) => `Crossing ${n}`),
  )
  await expectAccessible(window.page)

  await citations.last().click()
  await expect(window.source.locator('[data-part=region]')).toBeInViewport()
  await expect(window.answers).toContainText(/read from a picture/i)
})
