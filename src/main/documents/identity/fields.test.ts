import { expect, test } from 'vitest'
import { doiIn, isoDateOf } from './fields'

test.each([
  ['2024-03-01T23:30:00-08:00', '2024-03-01'],
  ['20240301', '2024-03-01'],
  ['Fri, 1 Mar 2024 10:00:00 GMT', '2024-03-01'],
  ['March 1st, 2024', '2024-03-01'],
  ['03/01/2024', '2024'],
  ['2024-02-31', '2024'],
  ['2024', '2024'],
  ['2 days ago', null],
  ['1709251200', null],
])('the date in %s is %s', (text, date) => {
  expect(isoDateOf(text)).toBe(date)
})

test.each([
  ['https://doi.org/10.1016/S0140-6736(20)30183-5', '10.1016/s0140-6736(20)30183-5'],
  ['doi:10.1000%2Fabc.', '10.1000/abc'],
  ['Cite this: Cranes (doi:10.1000/abc).', '10.1000/abc'],
  ['ISBN 978-3-16', null],
])('the DOI in %s is %s', (text, doi) => {
  expect(doiIn(text)).toBe(doi)
})
