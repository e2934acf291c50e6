import { expect, test } from 'vitest'
import { DEFAULT_ARTICLE } from '@shared/article/kind'
import { RESEARCH, taskSchema } from '@shared/runs/tasks'
import { intentBehind, intentOf, INTENTS, INTENTS_IN_ORDER } from './intents'
import { NOTHING } from './unsent-store'

test('a thread begins with research, tries its kind again until it has a result, and then asks', () => {
  const article = INTENTS.article.task(NOTHING, false)
  expect(intentOf(NOTHING, null)).toBe('research')
  expect(intentOf(NOTHING, { hasResult: false, task: article })).toBe('article')
  expect(intentOf(NOTHING, { hasResult: true, task: RESEARCH })).toBe('ask')
  expect(intentOf({ ...NOTHING, intent: 'revise' }, { hasResult: true, task: RESEARCH })).toBe('revise')
})

test.each(INTENTS_IN_ORDER)('%s makes a valid task, from which it can be told again', (intent) => {
  expect(intentBehind(taskSchema.parse(INTENTS[intent].task(NOTHING, false)))).toBe(intent)
})

test('a blank field of a commission means the usual', () => {
  const task = INTENTS.article.task({ ...NOTHING, commission: { audience: ' ', tone: 'wry' } }, false)
  expect(task).toMatchObject({ audience: DEFAULT_ARTICLE.audience, tone: 'wry', length: 'medium' })
})

test('an added draft is audited, however long the remark beside it, unless that is a draft or the user says so', () => {
  const files = [{ path: '/draft.md', kind: 'file' as const }]
  const fileOf = (text: string, auditsText?: boolean) =>
    INTENTS.audit.task({ ...NOTHING, files, text, auditsText }, false)
  const remark = 'Please check every figure with care. '.repeat(20)
  expect([
    fileOf(remark),
    fileOf(remark, true),
    fileOf('Mills ran [1].'),
    fileOf('Mills ran [1].', false),
  ]).toMatchObject(['/draft.md', null, null, '/draft.md'].map((file) => ({ file })))
})
