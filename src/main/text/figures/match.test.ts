import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { unmatchedFigures } from './match'

const seeded = { seed: 1, numRuns: 100 }

describe('a number that the evidence states', () => {
  it.each([
    ['1,200,000', '1.200.000'],
    ['1,200,000', '1\u202f200\u202f000'],
    ['1200000', "1'200'000"],
    ['1,200,000', '12,00,000'],
    ['1,234.5', '1.234,5'],
    ['4.2', '4,20'],
    ['1,234', '1.234'],
    ['1.23', '1.234'],
    ['p < 0.05', 'P<.05'],
    ['0.75', '0·75'],
    ['1.2 million', '1,200,000'],
    ['1,200,000', '1.2m'],
    ['1.2 million dollars', '$1.2M'],
    ['£3bn', '3,000 million'],
    ['40k', '40,000'],
    ['1.2 million', '1,2 Mio. Euro'],
    ['2 billion', '2 mil millones'],
    ['2 billion', '2 milliards'],
    ['1,5 triệu', '1.5 million'],
    ['3 nghìn tỷ', '3 trillion'],
    ['1.2 million', '120万人'],
    ['120 million', '1億2000万人'],
    ['35,000', '三万五千人'],
    ['12 lakh', '1.2 million'],
    ['300 million', '3 × 10^8'],
    ['about 190', '189'],
    ['nearly 200', '189'],
    ['more than $180', '$189'],
    ['100+', '140'],
    ['about 250', '238'],
    ['rund 190', '189'],
    ['約190人', '189'],
    ['412,000', '412,345'],
    ['1.2 million', '1,234,567'],
    ['35%', '34.6%'],
    ['35 per cent', '0.35'],
    ['0.35', '35%'],
    ['20%', 'one in five'],
    ['1 in 5', '20%'],
    ['75%', 'three-quarters'],
    ['2.5 hours', '2½ hours'],
    ['fell 5%', '−5%'],
    ['-5%', 'sales fell 5%'],
    ['-120', 'Net income | (120)'],
    ['5%-7%', 'between 5 and 7 percent'],
    ['2019-20', 'from 2019 to 2020'],
    ['in 2000', '1999–00'],
    ['5 million', '5 to 7 million'],
    ['5–7 million', '5,000,000 or 7,000,000'],
    ['11', 'eleven'],
    ['12', 'zwölf'],
    ['twelve', '12'],
    ['three million', '3,000,000'],
    ['205,000', 'two hundred and five thousand'],
    ['2.5 million', 'two and a half million'],
    ['half a million', '500,000'],
    ['20 years', 'two decades'],
    ['21st', 'twenty-first'],
    ['phase 3', 'phase III'],
    ['the 1990s', 'in 1994'],
    ['the 19th century', 'in 1851'],
    ['1,200', '１，２００'],
    ['٣٥٪', '35%'],
    ['£4.20 and 1,200', 'North Quay | 4.20 | 1,200'],
    ['120 and 340', 'North Quay 120 340'],
    ['120 and 340', 'North Quay,120,340'],
    ['$1.2 billion', 'Revenue (in millions) | 1,200'],
    ['412,000', "Passengers ('000) | 412"],
    ['COVID-19', 'Covid 19'],
    ['the 737-8', 'Boeing 737-8'],
    ['BM25 and GPT-4', 'GPT4 beats BM-25'],
    ['interleukin 6', 'IL-6'],
    ['Oct4', 'Oct3/4'],
    ['Flight 302', 'ET302'],
    ['about 190 to 200', '189 to 203'],
    ['at 10:30 and 3 pm', '10.30am and 15:00'],
    ['in 2019', 'It opened in 2019.12 Then it shut.'],
    ['CO2', 'CO₂'],
    ['version 1.2.3', 'v1.2.3'],
    ['One of two sources, and both, say hundreds or several thousand [3].', 'nothing'],
  ])('%s in %s', (sentence, evidence) => {
    expect(unmatchedFigures(sentence, [evidence])).toEqual([])
  })
})

describe('a number that the evidence does not state', () => {
  it.each([
    ['190 died', '189 died', ['190']],
    ['about 198', '189', ['198']],
    ['about 100', '140', ['100']],
    ['over 200', '189', ['200']],
    ['nearly 200', '210', ['200']],
    ['34%', '34.6%', ['34%']],
    ['34.6%', '35%', ['34.6%']],
    ['35', '0.35', ['35']],
    ['1 site', '60%', ['1']],
    ['35%', '0.35%', ['35%']],
    ['5,000', '5', ['5,000']],
    ['1,200', '1.2', ['1,200']],
    ['20', '2019 and 120', ['20']],
    ['$1.2 billion', '$1.2 million', ['$1.2 billion']],
    ['1.2 tonnes', '1.2 million tonnes', ['1.2']],
    ['5 million', '5 ships in a million ways', ['5 million']],
    ['-5 °C', '5 °C', ['-5']],
    ['+5%', '-5%', ['+5%']],
    ['5 to 8 million', '5 to 7 million', ['8 million']],
    ['2019-21', '2019-20', ['21']],
    ['around 1990', '1987', ['1990']],
    ['the 1980s', '1994', ['1980s']],
    ['Twelve ships', 'eleven ships', ['Twelve']],
    ['three million', 'two million', ['three million']],
    ['five percent', '6%', ['five percent']],
    ['the 22nd', 'twenty-first', ['22nd']],
    ['GPT-4', 'GPT-3 scored 4.2', ['GPT-4']],
    ['H5N1', 'influenza', ['H5N1']],
    ['19 people', 'COVID-19', ['19']],
    ['10 people', 'on 10 March 2019', ['10']],
    ['１３人', '12', ['１３']],
    ['7, then 8, then 7', '', ['7', '8']],
  ])('%s against %s', (sentence, evidence, expected) => {
    expect(unmatchedFigures(sentence, [evidence])).toEqual(expected)
  })
})

describe('dates', () => {
  const forms = [
    'March 10, 2019',
    '10 March 2019',
    'the 10th of March, 2019',
    'Mar. 10th 2019',
    '10-Mar-19',
    '2019 Mar 10',
    '2019-03-10',
    '10/03/2019',
    '3/10/19',
    '10.03.2019',
    '10. März 2019',
    '10 de marzo de 2019',
    '10 марта 2019',
    'ngày 10 tháng 3 năm 2019',
    '2019年3月10日',
    '2019년 3월 10일',
  ]

  it.each(forms)('%s matches every other form, and less precise dates', (form) => {
    const sentences = [...forms, 'March 2019', 'March 10', 'in 2019', 'on the 10th']
    expect(sentences.flatMap((sentence) => unmatchedFigures(sentence, [form]))).toEqual([])
  })

  it.each(forms)('%s backs no other day, month or year', (form) => {
    const wrong = ['March 11, 2019', '10 April 2019', '2018-03-10', 'April 2019']
    expect(wrong.flatMap((sentence) => unmatchedFigures(sentence, [form]))).toEqual(wrong)
  })

  it.each([
    ['10 March 2019', 'March 2019', ['10 March 2019']],
    ['10 March 2019', 'In 2019 it crashed, on March 10.', []],
    ['10 March 2019', 'On 10 March 2018, and again in 2019.', ['10 March 2019']],
    ['12 March 2019', 'March 10–12, 2019', []],
    ['10–13 March 2019', 'March 10–12, 2019', ['10–13 March 2019']],
    ['Up to 12 may fail.', '12 ships', []],
    ['May 2019', 'In 2019 it may fail.', ['May 2019']],
    ['In March 1,200 left.', '1,200 left', []],
    ['March 1, 2017', 'March 2, 2017. It was announced on Wednesday.', []],
    ['February 28, 2017', 'March 2, 2017. It was announced on Wednesday.', ['February 28, 2017']],
    ['June 2019', 'December 20, 2018. The first is planned for June.', []],
  ])('%s against %s', (sentence, evidence, expected) => {
    expect(unmatchedFigures(sentence, [evidence])).toEqual(expected)
  })
})

describe('for any input', () => {
  const locale = fc.constantFrom('en', 'de', 'fr', 'de-CH', 'en-IN', 'ar-EG', 'es', 'ru', 'vi')

  it('matches a number across locales, and not its neighbour', async () => {
    const count = fc.integer({ min: 1, max: 1e11 }).filter((value) => value % 1000 !== 0)
    await fc.assert(
      fc.property(count, locale, locale, (value, ours, theirs) => {
        const written = value.toLocaleString(ours)
        expect(unmatchedFigures(written, [value.toLocaleString(theirs)])).toEqual([])
        expect(unmatchedFigures(String(value), [(value + 1).toLocaleString('en')])).toEqual([String(value)])
      }),
      seeded,
    )
  })

  it('matches a date across locales, and not the next day', async () => {
    const language = fc.constantFrom('en', 'en-GB', 'de', 'fr', 'es', 'pt', 'it', 'pl', 'ru', 'tr', 'vi', 'ja', 'ko')
    const dayOf = (days: number, tag: string) =>
      new Date(days * 86_400_000).toLocaleDateString(tag, { dateStyle: 'long', timeZone: 'UTC' })
    await fc.assert(
      fc.property(fc.nat(25_000), language, language, (days, ours, theirs) => {
        expect(unmatchedFigures(dayOf(days, ours), [dayOf(days, theirs)])).toEqual([])
        expect(unmatchedFigures(dayOf(days + 1, ours), [dayOf(days, theirs)])).toHaveLength(1)
      }),
      seeded,
    )
  })

  it('never flags a sentence that quotes its evidence, and reports only what the sentence wrote', async () => {
    const pieces = "0|1|12|000|2019|,|.| | |-|/|%|$|'|s|m|A| million|May| March |twenty|万|over | to | in ".split('|')
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''))
    await fc.assert(
      fc.property(text, (sentence) => {
        expect(unmatchedFigures(sentence, [sentence])).toEqual([])
        for (const figure of unmatchedFigures(sentence, [])) expect(sentence).toContain(figure)
      }),
      { ...seeded, numRuns: 2000 },
    )
  })
})
