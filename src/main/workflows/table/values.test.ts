import { expect, test } from 'vitest'
import { columnsSchema, describeColumn, parseColumn } from '@shared/table/columns'
import { columnsIn } from './propose'
import { firstNumberIn, valueIn } from './values'

test.each([
  ['n = 1,204', 1204],
  ['8.2 million', 8_200_000],
  ['−0.35 (95% CI −0.5 to −0.2)', -0.35],
  ['4,5 %', 4.5],
  ['twelve', 12],
  ['10–20 mg', 10],
  ['500 m', 500],
  ['1,200–1,500 m', 1200],
  ['4mm', 4],
  ['300 K', 300],
  ['5m', 5_000_000],
  ['$5 m', 5_000_000],
  ['plenty', null],
])('%s sorts as %s', (text, number) => {
  expect(firstNumberIn(text)).toBe(number)
})

test.each([
  ['Blinded [yes/no]', 'true', 'Yes'],
  ['Blinded [yes/no]', 'No, it was open', 'No'],
  ['Blinded [yes/no]', 'No information', null],
  ['Design [RCT|cohort]', 'rct.', 'RCT'],
  ['Design [RCT|cohort]', 'other', 'Other'],
  ['Design [RCT|cohort]', 'survey', null],
])('under “%s”, “%s” is %s', (column, text, value) => {
  expect(valueIn(parseColumn(column), text)?.value ?? null).toBe(value)
})

test.each([
  ['For each of these 300 papers: sample size, method, and main effect.', ['sample size', 'method', 'main effect']],
  ['For each: dose (mg, daily), design [a|b], n [number]', ['dose (mg, daily)', 'design [a|b]', 'n [number]']],
  ['Who paid, and how much? Was it blinded? [yes/no]', ['Who paid, and how much?', 'Was it blinded? [yes/no]']],
  ['sample size, method, main effect', ['sample size', 'method', 'main effect']],
  ['age,cost per 1,000 doses; design [a, b|c]', ['age', 'cost per 1,000 doses', 'design [a, b|c]']],
  ['样本量，方法、结论', ['样本量', '方法', '结论']],
  ['Who paid?, Was it blinded?', ['Who paid?', 'Was it blinded?']],
  ['Dose, in mg\nAge', ['Dose, in mg', 'Age']],
  ['- Age\n- Dose [mg]\n- Age', ['Age', 'Dose [mg]']],
])('with no model, “%s” is split into columns', (text, columns) => {
  expect(columnsIn(text).map(describeColumn)).toEqual(columns)
})

test.each([
  [['[number]'], 'has no question'],
  [['Design [trial|]'], 'at least two choices'],
  [['Age', 'Age [number]'], 'the same question'],
])('%j is refused', (typed, message) => {
  expect(columnsSchema.safeParse(typed.map(parseColumn)).error.message).toContain(message)
})
