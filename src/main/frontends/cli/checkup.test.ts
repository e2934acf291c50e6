import { expect, test } from 'vitest'
import { openFootnote, startModel } from '@testing/workspace'
import { checkUp, renderCheckup } from './checkup'

test('the reading model is tested beside the chain', async () => {
  const error = { status: 404, body: { error: { message: 'No such model' } } }
  const { baseUrl: address } = await startModel(({ body }) => (body.model === 'cheap' ? { error } : undefined))
  const footnote = openFootnote()
  const named = (name: string) => ({ provider: 'compatible', model: name }) as const
  await footnote.configure({
    models: [named('strong')],
    readerModel: named('cheap'),
    addresses: { compatible: address },
  })
  expect(await checkUp(footnote.workspace, footnote.host, () => undefined)).toMatchObject({
    chain: [{ model: 'strong', ok: true }],
    reader: { model: 'cheap', ok: false },
    providers: expect.arrayContaining([
      expect.objectContaining({ id: 'compatible', state: 'ready' }),
      expect.objectContaining({ id: 'ollama', state: 'untested' }),
    ]),
  })
})

test('a search that cannot work is not called ready', async () => {
  const { workspace, host } = openFootnote({ env: { FOOTNOTE_SEARCH: 'brave' } })
  const text = renderCheckup(await checkUp(workspace, host, () => undefined), {
    width: 200,
    paint: (_, words) => words,
  })
  expect(text).toMatch(/Brave Search needs a key[^]*No run can use the web/)
})
