import { expect, test } from 'vitest'
import { notice } from '@shared/report/reading'
import type { Excerpt } from '../../text/evidence'
import { Alignment, type Line } from './align'
import { follow } from './anchors'
import { assessClaims } from './assess'
import { dependencesOf } from './lost-figures'

const COST = 'The turbine cost 4 million euros to build.'
const OTHER = 'Gulls nest on the pier.'

/** A line that starts with "#" is the heading of those after it. */
function linesOf(texts: string[]): Line[] {
  return texts.flatMap((text, index) => {
    const context = texts.slice(0, index).findLast((line) => line.startsWith('#')) ?? null
    const place = { snapshotId: '', start: index * 100, end: index * 100 + text.length, passage: 0 }
    return text.startsWith('#') ? [] : { ...place, text, context, isRow: text.includes(' | ') }
  })
}

/** What code makes of a claim that cites line `cited` of `before`. With no claim, the line is quoted. */
function assess(before: string[], cited: number, after: string[], claim?: string) {
  const alignment = new Alignment(linesOf(before), linesOf(after))
  const line = alignment.before.find(({ start }) => start === cited * 100)!
  const old = { ...line, quote: line.text, title: '', published: null } as unknown as Excerpt
  const { ranges, ...followed } = follow(old, alignment, old)
  const source = { source: '', name: '', state: 'changed', reason: null } as const
  const sentences = [
    { ...notice(claim ?? line.text), citations: [1], verdict: claim ? 'supported' : 'quoted' } as const,
  ]
  const block = { type: claim ? 'paragraph' : 'quote', context: null, sentences } as never
  const [{ kind, isOpen } = {}] = assessClaims([block], [{ ...followed, old, source, now: ranges as Excerpt[] }])
  return claim && isOpen ? 'for a judge' : kind
}

test.each([
  ['moved', [OTHER, 'It rains.', COST], 'holds'],
  ['given a reference number', [`${COST}[12]`, OTHER], 'holds'],
  ['followed by an unrelated denial', [COST, 'Dogs are not allowed on the beach.', OTHER], 'holds'],
  ['beside something else that has ended', [COST, 'The ferry no longer calls.', OTHER], 'holds'],
  ['put under a new heading', ['# Money', COST, OTHER], 'holds'],
  ['put under a heading that denies it', ['# Common myths', COST, OTHER], 'changed'],
  ['taken back by the next sentence', [COST, 'That figure was wrong.', OTHER], 'changed'],
  ['led in as false', ['The following is not the case:', COST, OTHER], 'changed'],
  ['corrected at the foot', [COST, OTHER, 'Correction: the turbine cost 6 million euros.'], 'changed'],
  ['in a work that is withdrawn', ['This article has been retracted.', OTHER, COST], 'changed'],
  ['revised by the next sentence', [COST, 'That was later revised down to 3.1 million euros.', OTHER], 'changed'],
  ['revised in words that no list has', [COST, 'Auditors now put it at 3.1 million.', OTHER], 'changed'],
  ['revised at the foot', [COST, OTHER, 'The cost of the turbine was revised down to 3.1 million euros.'], 'changed'],
  ['revised with no new figure', [COST, 'That figure has since been revised down.', OTHER], 'changed'],
  ['followed by a figure of another kind', [COST, 'It has 3 blades and is 90% recyclable.', OTHER], 'holds'],
  ['far from a like figure on something else', [COST, OTHER, 'A school was sold for 5 million.'], 'holds'],
  ['negated', ['The turbine did not cost 4 million euros to build.', OTHER], 'changed'],
  ['given a clause that denies something else', [COST.replace('.', ', not counting the cable.'), OTHER], 'changed'],
  ['removed', [OTHER], 'changed'],
])('a quote that is %s', (_, after, kind) => {
  expect(assess([COST, OTHER], 0, after)).toBe(kind)
})

test('a list’s lead-in speaks for its items, and any other neighbour only for itself', () => {
  expect(assess(['The board approved these claims:', COST], 1, ['The board rejected these claims:', COST])).toBe(
    'changed',
  )
  const [was, now] = ['The turbine cost euros to paint.', 'The turbine did not cost euros to paint.']
  expect(assess([was, COST], 1, [now, COST])).toBe('holds')
})

test('a sentence is not taken for its twin in another section', () => {
  const text = (north: number, south: number) => [
    '# North',
    `It has ${north} boats.`,
    '# South',
    `It has ${south} boats.`,
  ]
  expect([1, 3].map((cited) => assess(text(31, 31), cited, text(47, 31)))).toEqual(['changed', 'holds'])
  expect([1, 3].map((cited) => assess(text(31, 31), cited, text(31, 47)))).toEqual(['holds', 'changed'])
  expect([1, 3].map((cited) => assess(text(31, 47), cited, text(47, 47)))).toEqual(['changed', 'holds'])
})

test.each([
  ['It had 402 boats.', 'It had 404 boats.', 'It had about 400 boats.', 'for a judge'],
  ['It had 402 boats.', 'It had 480 boats.', 'It had about 400 boats.', 'changed'],
  ['It cost 1.2 million euros.', 'It cost 1.5 million euros.', 'The cost was 1,200,000 euros.', 'changed'],
  ['It cost 1.2 million euros.', 'It cost 1,200,000 euros.', 'The cost was 1.2 million euros.', 'for a judge'],
  ['It has twelve berths.', 'It has fifteen berths.', 'There are 12 berths.', 'changed'],
  ['It opened on 3 May 2021.', 'It opened on 9 May 2021.', 'It opened on May 3, 2021.', 'changed'],
  ['It opened on 3 May 2021.', 'It opened on 9 May 2021.', 'It opened in 2021.', 'for a judge'],
  ['It has 31 boats and 47 pilots.', 'It has 47 boats and 31 pilots.', 'There are 31 boats.', 'changed'],
  ['Output rose by 12%.', 'Output fell by 12%.', 'Output grew 12%.', 'for a judge'],
])('“%s” becomes “%s”, under “%s”', (was, now, claim, outcome) => {
  expect(assess([was], 0, [now], claim)).toBe(outcome)
})

test('a figure that changed does not take the year beside it along', () => {
  const claim = 'The mill ground 3,128 sacks in 2023.'
  const quoted = [{ was: claim, now: claim.replace('3,128', '3,218'), edit: 'figures' as const }]
  expect(dependencesOf(claim, claim, [{ quoted, around: [] }], [])).toMatchObject([
    { figure: '3,128', isLost: true },
    { figure: '2023', isLost: false },
  ])
})
