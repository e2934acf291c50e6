import { expect, test } from 'vitest'
import { refusal, says, startProvider } from '@testing/provider-servers'
import { openFootnote } from '@testing/workspace'
import { checkUp } from './checkup'

test('the reading model is tested beside the chain', async () => {
  const { address } = await startProvider((request) =>
    JSON.stringify(request.body).includes('cheap') ? refusal(404, 'No such model') : says('OK'),
  )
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
  })
})
