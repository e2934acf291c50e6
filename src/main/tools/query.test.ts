import { expect, test } from 'vitest'
import { resultOf } from '@shared/runs/result'
import { ASK } from '@testing/driver'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

const rows = Array.from(
  { length: 1794 },
  (_, row) => `Film ${row},${2011 + (row % 3)},${row % 4 ? 'FAIL' : 'PASS'},${row * 1000}`,
)
const FILES = {
  'films.csv': ['title,year,test,budget', ...rows].join('\n'),
  'costs.md': 'Costs (in millions)\n\n| Item | 2022 |\n|---|---|\n| Fuel | $120 |\n| Crew | 85 |\n| Dues | 7 |',
}
const call = (args) => ({ tools: [{ name: 'query', args }] })
const lastResult = ({ body }) => body.messages.at(-1).content

async function answer(sql, sentence) {
  const model = await startModel((request) => {
    if (request.role === 'repair') return { json: { repairs: [] } }
    if (request.role !== 'ask') return undefined
    const alias = /\[E\d+\]/.exec(lastResult(request))?.[0]
    return request.turn === 0 ? call({ sql }) : { text: `${sentence} ${alias}.` }
  })
  const run = await openFootnote({ env: model.env }).research('How many?', { task: ASK, folder: makeFolder(FILES) })
  return { ...run, claim: resultOf('', run, '').claims[0] }
}

test('a count is recomputed: its calculation is the SQL, and it cites the header row', async () => {
  const sql = "SELECT count(*) FROM films WHERE test = 'PASS' AND year = 2013"
  const { claim, report } = await answer(sql, 'In 2013, 149 films passed')
  expect(claim).toMatchObject({
    verdict: 'supported',
    calculation: { expression: sql, value: 149 },
    citations: [{ kind: 'text', quote: 'title | year | test | budget', locator: 'query over 149 rows' }],
  })
  expect(report.citations[0].query.used).toHaveLength(50)
})

test.each([
  ['SELECT count(*) FROM films', 'There are 1,794 films', 1794],
  ['SELECT count(*) FROM films', 'The sheet has 1794 films', 1794],
  ['SELECT count(*) FROM films WHERE budget > 1000000', '793 films cost more than $1 million', 793],
  ["SELECT 100.0 * avg(test = 'PASS') FROM films", 'Of all films, 25.0% passed', 25.0278706800446],
  ['SELECT year, sum(budget) FROM films GROUP BY 1', 'Budgets came to $536.1 million in 2012', 536_107_000],
  ['SELECT sum("2022") FROM costs WHERE Item <> \'Dues\'', 'Fuel and crew cost $205 million in 2022', 205e6],
])('%s bears out “%s”', async (sql, sentence, value) => {
  const { verdict, calculation } = (await answer(sql, sentence)).claim
  expect([verdict, calculation?.expression, calculation?.value]).toEqual(['supported', sql, expect.closeTo(value)])
})

test('a sentence may take a figure from each of several rows', async () => {
  const sql = 'SELECT test, count(*) AS n FROM films WHERE year >= 2012 GROUP BY 1'
  const { verdict, calculation } = (await answer(sql, 'Since 2012, 299 films passed and 897 failed')).claim
  expect([verdict, calculation?.inputs.map(({ value }) => value)]).toEqual(['supported', [299, 897]])
})

test.each([
  ['SELECT count(*) FROM films', 'There are 1,795 films'],
  ['SELECT 4200 AS n FROM films LIMIT 1', 'There are 4,200 films'],
  ["SELECT '4200' AS n FROM films LIMIT 1", 'There are 4,200 films'],
  ['SELECT year, sum(budget) FROM films GROUP BY 1', 'Budgets came to $536.1 million in 2013'],
  ["SELECT count(*), strftime('%H:%M:%f') FROM films", 'There are 1,794 films'],
])('%s does not bear out “%s”, however agreeable the judge', async (sql, sentence) => {
  expect((await answer(sql, sentence)).claim.verdict).toMatch(/unchecked|unsupported/)
})

test('a researcher lists the tables and queries them, and the report cites each query apart', async () => {
  const queries = [
    'SELECT budget, title FROM films ORDER BY 1 DESC LIMIT 1',
    'SELECT count(*) FROM films',
    'SELECT avg(budget) FROM films',
  ]
  const model = await startModel((request) => {
    const { role, turn, text } = request
    if (role === 'writer') {
      const aliasOf = (sql) => /id="(E\d+)"[^>]*><query>\s*$/.exec(text.split(`Code ran: ${sql}`)[0])[1]
      const [dearest, count, mean] = queries.map(aliasOf)
      return {
        text: `# Films\n\nThe dearest cost 1,793,000 [${dearest}]. There are 1,794 [${count}]. The mean is 896,500 [${mean}].`,
      }
    }
    if (role !== 'analyst') return undefined
    if (turn === 0) return call({ document: 'films.csv' })
    if (turn === 1) return { tools: queries.map((sql) => ({ name: 'query', args: { sql } })) }
    const sentences = [...text.matchAll(/<s(\d+)>Code ran/g)].map(([, number]) => Number(number))
    return { json: { findings: [{ sentences, note: 'Budgets' }], unanswered: null } }
  })
  const run = await openFootnote({ env: model.env }).research('What do films cost?', { folder: makeFolder(FILES) })
  expect(lastResult(model.requests.find(({ role, turn }) => role === 'analyst' && turn === 1))).toContain(
    'films; 1,794 rows',
  )
  expect(run.report.citations.map(({ query }) => query.sql)).toEqual(queries)
  expect(run.report.citations[0].quote).toBe('Film 1793 | 2013 | FAIL | 1793000')
  expect(resultOf('', run, '').claims.map(({ verdict }) => verdict)).toEqual(['supported', 'supported', 'supported'])
})
