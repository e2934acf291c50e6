import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { checkPairs } from '../pairs'

const TABLE = `Consolidated results
(in millions, except per share data)
| | 2023 | 2022 |
| Sales | $5,120 | $4,800 |
| Charge | 31 | 0 |
| Net income (loss) | (75) | 210 |
| Earnings per share | (0.42) | 1.18 |
| Stores (number) | 640 | 612 |`

/** Checks with a judge that gives every sentence the same reply, or with none. */
async function check(claims: string[], evidence: string, reply: object | null = { verdict: 'supported' }) {
  const model = reply && {
    contextTokens: 100_000,
    complete: async ({ messages }) => {
      const ids = [...JSON.stringify(messages).matchAll(/<sentence id=\\"(\d+)/g)].map(([, id]) => Number(id))
      const text = JSON.stringify({ verdicts: ids.map((id) => ({ id, ...reply })) })
      return { ok: true, text, toolCalls: [], truncated: false }
    },
  }
  const pairs = claims.map((claim, id) => ({ id, claim, evidence }))
  return checkPairs(pairs, { model, checker: { entail: async () => null } }, new AbortController().signal)
}
const one = async (claim: string, evidence = TABLE, reply?: object | null) => (await check([claim], evidence, reply))[0]

describe('against a table in millions', () => {
  it.each([
    ['The charge was $31.', /31 \(Charge, 2023, in millions.*the scale is missing/],
    ['The charge was $31 billion in 2023.', /the scale differs/],
    ['It had 640 million stores.', /640 \(Stores \(number\), 2023\)/],
    ['Sales were $4,800 million in 2023.', /\$4,800 \(Sales, 2022.*\$5,120 \(Sales, 2023/],
    ['It made a profit of $75 million in 2023.', /\(75\) \(Net income \(loss\), 2023.*the sign differs/],
    ['It made a net loss of $210 million in 2022.', /the sign differs/],
    ['Sales were $5,310 million in 2023.', /\$5,120 \(Sales, 2023/],
  ])('“%s” is unsupported, naming the cell', async (claim, reason) => {
    expect(await one(claim)).toMatchObject({
      verdict: 'unsupported',
      judge: 'code',
      reason: expect.stringMatching(reason),
    })
  })

  it.each([
    'Its 10-K reports, in Item 7, a charge of $31 million.',
    'Sales were $5.1 billion in 2023, up from $4.8 billion.',
    'It had 640 stores and a net loss of $75 million in 2023.',
    'It earned $1.18 per share in 2022.',
    'Sales were $5,120 million, against $4,800 million in 2022.',
    'Sales were $5,120 million, well up on 2022.',
  ])('“%s” is found', async (claim) => {
    expect(await one(claim)).toEqual({ id: 0, verdict: 'supported', judge: 'model', reason: null })
  })

  it.each([
    ['Sales rose by $320 million.', '5,120 − 4,800', 320e6],
    ['Sales rose by 6.7% in 2023.', '(5,120 − 4,800) / 4,800 × 100', 6.667],
    ['Sales totalled $9.92 billion over both years.', '5,120 + 4,800', 9.92e9],
    ['The charge was 0.6% of sales in 2023.', '31 / 5,120 × 100', 0.605],
  ])('“%s” is recomputed, with a judge or without', async (claim, expression, value) => {
    for (const reply of [undefined, null]) {
      const { verdict, calculation } = await one(claim, TABLE, reply)
      expect([verdict, calculation]).toMatchObject(['supported', { expression, value: expect.closeTo(value, 2) }])
      expect(calculation.inputs).toHaveLength(2)
    }
  })

  it.each([
    'Sales fell by $320 million in 2023.',
    'Sales rose by 6.3% in 2023.',
    'Sales rose by $320.',
    'Rent was $12 million.',
  ])('“%s” is a doubt, whatever the judge says', async (claim) => {
    const reply = { verdict: 'supported', working: ['5,120 - 4,800', '5,120', '12'] }
    expect(await one(claim, TABLE, reply)).toMatchObject({ verdict: 'unchecked', reason: expect.any(String) })
  })

  it('a judge passes a doubted figure by a derivation that code can repeat, and a bad one convicts nobody', async () => {
    const claim = 'A shop took $8 million on average.'
    expect(await one(claim, TABLE, { verdict: 'supported', working: ['5,120 / 640'] })).toMatchObject({
      verdict: 'supported',
      calculation: { value: 8e6 },
    })
    expect(await one(claim, TABLE, { verdict: 'supported', working: ['4,800 / 31'] })).toMatchObject({
      verdict: 'unchecked',
    })
  })
})

it.each([
  ['The pilot cost $31 in its first year.', 'unsupported'],
  ['The pilot cost $35 million in its first year.', 'unsupported'],
  ['Its boats cost $35 million.', 'unchecked'],
])('against prose, “%s” is %s', async (claim, verdict) => {
  expect(await one(claim, 'The pilot cost $31 million in its first year.')).toMatchObject({ verdict })
})

it('pairs a list of figures with its list of years', async () => {
  const evidence =
    'Returns were $153 million , $156 million , and $62 million as of December 31, 2015 , 2016 , and 2017 .'
  const checked = await check(
    [2017, 2015].map((year) => `Returns came to $62 million in ${year}.`),
    evidence,
  )
  expect(checked.map(({ verdict }) => verdict)).toEqual(['supported', 'unchecked'])
})

it('takes the few rows that a claim cites as named, with their signs', async () => {
  const evidence =
    '(in millions)\n| | 2022 | 2021 |\n| Operating activities | 3,512 | (3,416) |\n| Additions | (1,222) | (980) |'
  const claims = [
    '$2,290 million in 2022',
    '-$4,396 million in 2021',
    '$4,396 million in 2021',
    '$2,290 million in 2021',
  ]
  const checked = await check(
    claims.map((words) => `Free cash flow was ${words}.`),
    evidence,
  )
  expect(checked.map(({ verdict }) => verdict)).toEqual(['supported', 'supported', 'unchecked', 'unchecked'])
})

it('reads a table that has lost its merged cells', async () => {
  const evidence =
    '| Year ended June 30, |\n| (in thousands) | 2023 | 2022 |\n| Sales | $ | 120 | $ | 100 |\n| Loss | (30 | ) | (8 | ) |'
  const checked = await check(['Sales grew 20% in 2023.', 'Sales were $100,000 in 2023.'], evidence)
  expect(checked.map(({ verdict }) => verdict)).toEqual(['supported', 'unsupported'])
})

it('passes no changed figure with an agreeable judge, and accuses no true one with a contrary judge', async () => {
  const amount = fc
    .integer({ min: 101, max: 98_999 })
    .filter((value) => value % 10 !== 0 && (value < 1900 || value > 2099))
  const table = fc.record({
    values: fc.uniqueArray(amount, { minLength: 4, maxLength: 4, selector: (value) => Math.floor(value / 40) }),
    scale: fc.constantFrom('thousand', 'million'),
    year: fc.integer({ min: 2001, max: 2030 }),
    row: fc.constantFrom('Revenue', 'Inventories', 'Research spending'),
    isLoss: fc.boolean(),
  })
  await fc.assert(
    fc.asyncProperty(table, async ({ values: [now, before, result, earlier], scale, year, row, isLoss }) => {
      const shown = (value: number) => value.toLocaleString('en-US')
      const evidence = `Results\n(in ${scale}s)\n| | ${year} | ${year - 1} |\n| ${row} | ${shown(now)} | ${shown(before)} |
| Net income | ${isLoss ? `(${shown(result)})` : shown(result)} | ${shown(earlier)} |`
      const level = (value = now, unit = ` ${scale}`, when = year) => `${row} was $${shown(value)}${unit} in ${when}.`
      const net = (loss: boolean) =>
        `It made a net ${loss ? 'loss' : 'profit'} of $${shown(result)} ${scale} in ${year}.`
      const moved = (up: boolean, by: string) => `${row} ${up ? 'rose' : 'fell'} by ${by} in ${year}.`
      const [up, gap] = [now > before, Math.abs(now - before)]
      const share = (100 * gap) / before
      const right = [level(), net(isLoss), moved(up, `$${shown(gap)} ${scale}`), moved(up, `${share.toFixed(1)}%`)]
      const wrong = [
        level(now + 3),
        level(now, ''),
        level(now, ' billion'),
        level(now, ` ${scale}`, year - 1),
        level(now, ` ${scale}`, year + 1),
        net(!isLoss),
        moved(!up, `$${shown(gap)} ${scale}`),
        moved(up, `$${shown(gap)}`),
        moved(up, `$${shown(gap + 3)} ${scale}`),
        moved(up, `${(share + 0.3).toFixed(1)}%`),
      ]
      const passed = (await check([...right, ...wrong], evidence)).flatMap(({ verdict }, index) =>
        verdict === 'supported' ? index : [],
      )
      expect(passed).toEqual([0, 1, 2, 3])
      const judges = (await check(right, evidence, { verdict: 'unsupported' })).map(({ judge }) => judge)
      expect(judges).toEqual(right.map(() => 'model'))
    }),
    { seed: 17, numRuns: 100 },
  )
})

it.each([
  ['The boat and her charger together cost £4.18m.', '3.4 million + 780,000'],
  ['The battery has lost 3.1% of its capacity.', '100% − 96.9%'],
  ['The battery will last 6.5 years.', undefined],
])('bears out “%s” from prose', async (claim, expression) => {
  const evidence = `The vessel cost £3.4 million, and the equipment £780,000. The battery holds 96.9% of its charge.
It will last six and a half years.`
  const { verdict, calculation } = await one(claim, evidence)
  expect([verdict, calculation?.expression]).toEqual(['supported', expression])
})
