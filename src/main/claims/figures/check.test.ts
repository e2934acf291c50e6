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

describe('against statements whose years end in January', () => {
  const ROWS = {
    sales: '| Revenue | $8,120 | $9,350 | $8,530 |',
    gross: '| Gross profit | 1,737 | 2,104 | 1,911 |',
    eps: '| Earnings per share | $3.17 | $4.86 | $3.52 |',
    net: '| Net earnings | 634 | 972 | 704 |',
    loss: '| Operating loss | (430) | (215) | (90) |',
    cash: '| Cash provided/(used) by operations | 812 | (416) | 930 |',
    buybacks: '| Repurchase of common stock | (214) | (702) | (112) |',
    dividends: '| Dividends paid | (189) | (168) | (151) |',
    debt: '| Repayments of debt | (19) | (33) | (16) |',
    segment: '| Revenue per segment | 4,060 | 4,675 | 4,265 |',
  }
  const HEAD = '($ in millions, except per share)\n| | January 28, 2023 | January 29, 2022 | January 30, 2021 |\n'

  it.each([
    ['Earnings per share fell to $3.17 in 2023 from $4.86 in 2022.', 'eps', 'supported'],
    ['Earnings per share rose to $3.17 in 2023 from $4.86 in 2022.', 'eps', 'unchecked'],
    ['Earnings per share were $4.86 in 2023.', 'eps', 'unsupported'],
    ['Revenue rose 9.6% in fiscal 2022.', 'sales', 'supported'],
    ['Revenue fell 13.2% in 2023 after rising 9.6% in 2022.', 'sales', 'supported'],
    ['Gross margin fell to 21.4% in 2023 from 22.5%.', 'sales gross', 'supported'],
    ['Gross margin was 22.5% in 2023.', 'sales gross', 'unchecked'],
    ['Revenue rose 21.4% in 2023.', 'sales gross', 'unchecked'],
    ['Operating margin was (5.3)% in 2023.', 'sales loss', 'supported'],
    ['Operating margin was 5.3% in 2023.', 'sales loss', 'unchecked'],
    ['It returned $403 million to shareholders in 2023.', 'buybacks dividends', 'supported'],
    ['Financing took $422 million in 2023.', 'buybacks dividends debt', 'supported'],
    ['Dividends paid totalled $508 million from 2021 to 2023.', 'dividends', 'supported'],
    ['Repurchases fell 69.5% in 2023.', 'buybacks', 'supported'],
    ['Repurchases rose 69.5% in 2023.', 'buybacks', 'unchecked'],
    ['It had $1,001 million left in 2023.', 'cash dividends', 'unchecked'],
    ['The operating loss widened by $215 million in 2023.', 'loss', 'supported'],
    ['The operating loss narrowed by $125 million in 2022.', 'loss', 'unchecked'],
    ['Operations generated $416 million in 2022.', 'cash', 'unchecked'],
    // True, and no word may convict them.
    ['It failed to turn a profit, ending $430 million in the red in 2023.', 'loss', 'unchecked'],
    ['Net earnings per share were $3.17 in 2023.', 'net', 'unchecked'],
    ['Revenue per segment was $4,060 million in 2023.', 'segment', 'unchecked'],
  ])('“%s”, citing %s, is %s', async (claim, rows, verdict) => {
    const cited = rows.split(' ').map((name) => ROWS[name])
    expect(await one(claim, HEAD + cited.join('\n'))).toMatchObject({ verdict })
  })
})

it('leaves a denial of sound arithmetic to a judge', async () => {
  expect(await one('Sales did not rise by 6.7% in 2023.', TABLE, null)).toMatchObject({ verdict: 'unchecked' })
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
    { seed: 17, numRuns: 20 },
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

it('recomputes no percentage change from zero', async () => {
  const { verdict, calculation } = await one('The charge rose by over 400% in 2023.')
  expect([verdict, calculation]).toEqual(['unchecked', undefined])
})
