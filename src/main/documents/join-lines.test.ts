import { expect, it } from 'vitest'
import { joinLines, vocabularyOf } from './join-lines'

it.each([
  ['an ef-', 'ficient pump', '', 'an efficient pump'],
  ['the nose-', 'down trim', 'a nose-down dive', 'the nose-down trim'],
  ['we re-', 'cover it', 'to recover, re-cover', 'we recover it'],
  ['a data-', 'driven plan', '', 'a data-driven plan'],
  ['state-of-the-', 'art work', 'the art', 'state-of-the-art work'],
  ['the Anglo-', 'Saxon era', '', 'the Anglo-Saxon era'],
  ['an FAA-', 'approved list', '', 'an FAA-approved list'],
  ['COVID-', '19 cases', '', 'COVID-19 cases'],
  ['both pre-', 'and post-war', '', 'both pre- and post-war'],
  ['Re-', 'sults', '', 'Results'],
  ['soft\u00AD', 'ware', '', 'software'],
  ['pages 10–', '12', '', 'pages 10–12'],
  ['at https://example.', 'org/a', '', 'at https://example.org/a'],
  ['at https://example.org.', 'Then go', '', 'at https://example.org. Then go'],
  ['东京的', '天气', '', '东京的天气'],
  ['使用', 'Python分析', '', '使用Python分析'],
  ['the city of 东京', 'is large', '', 'the city of 东京 is large'],
  ['새로운 보', '험 상품', '보험금', '새로운 보험 상품'],
  ['새로운', '상품', '', '새로운 상품'],
])('joins %j and %j', (first, second, elsewhere, joined) => {
  expect(joinLines([first, second], vocabularyOf([first, second, elsewhere]))).toBe(joined)
})
