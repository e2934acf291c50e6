import { expect, test } from 'vitest'
import { startProvider } from '@testing/provider-client'
import { createNodeFetch } from './node-fetch'

test('a model elsewhere is reached through the proxy that the variables name, and one on this machine directly', async () => {
  const proxy = await startProvider(() => ({ body: 'by proxy' }))
  const local = await startProvider(() => ({ body: 'directly' }))
  const send = createNodeFetch({ HTTP_PROXY: proxy.address })
  const init = { method: 'POST', headers: new Headers({ authorization: 'Bearer key' }), body: '{"model":"m"}' }

  expect(await (await send(new URL('http://models.test/v1/chat'), init)).text()).toBe('by proxy')
  expect(await (await send(local.address, init)).text()).toBe('directly')
  expect(proxy.requests).toMatchObject([
    { path: 'http://models.test/v1/chat', headers: { authorization: 'Bearer key' }, body: { model: 'm' } },
  ])
})
