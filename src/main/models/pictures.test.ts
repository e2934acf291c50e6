import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createCanvas } from '@napi-rs/canvas'
import { expect, test, vi } from 'vitest'
import { Client, serve, TOOLS } from '@testing/provider-client'
import { inTurn, ollamaSays, refusal, says } from '@testing/provider-servers'
import { relayThrough } from '@testing/relay'
import { STAND_INS } from '@testing/strict/stand-ins'
import { strictProvider } from '@testing/strict/strict-provider'
import { makeFolder, startModel } from '@testing/workspace'
import { estimateInputTokens } from './tokens'

const JPEG = createCanvas(8, 8).toBuffer('image/jpeg')
const picture = { snapshotId: 's', page: 1, region: [0, 0, 1, 1], width: 1120, height: 1400 }
const REQUEST = {
  tools: TOOLS,
  messages: [
    { role: 'system', text: 'You answer questions' },
    { role: 'user', text: 'Go.' },
    { role: 'assistant', text: '', toolCalls: ['a', 'b'].map((id) => ({ id, name: 'search', arguments: '{}' })) },
    { role: 'tool', toolCallId: 'a', text: 'Page 1.', picture },
    { role: 'tool', toolCallId: 'b', text: 'Found.' },
  ],
}
const ask = (client, options = {}) => client.ask(REQUEST, { draw: async () => JPEG, ...options })
const hasPicture = ({ body }) => JSON.stringify(body).includes(JPEG.toString('base64'))

test.each(Object.keys(STAND_INS))(
  '%s is sent a picture as it takes one, or is told that it cannot see',
  async (name) => {
    const [provider, model] = STAND_INS[name].model.split(':')
    const { behave, refused } = strictProvider(STAND_INS[name].dialect(), ({ body, text }) => ({
      text: `${body.messages.flatMap(({ images = [] }) => images).join()} ${/cannot see/.test(text)}`,
    }))
    const { text, isBlind } = await ask(new Client([await serve(provider, behave, model)]))
    const expected = name === 'DeepSeek' ? ['true', true] : [`${JPEG.toString('base64')} false`, undefined]
    expect([refused, text, isBlind]).toEqual([[], ...expected])
  },
)

test.each([
  ['gemma4:12b', true],
  ['qwen3:4b-instruct', false],
])('Ollama, which may drop a picture silently, is sent one only for a model known to see: %s', async (model, sees) => {
  const server = await serve('ollama', () => ollamaSays({ content: 'Yes.' }), model)
  const { isBlind = false } = await ask(new Client([server]))
  expect([server.requests.at(-1).body.messages.at(-1).images, isBlind]).toEqual([
    sees ? [JPEG.toString('base64')] : undefined,
    !sees,
  ])
})

test.each([
  [400, 'Invalid content type. image_url is only supported by certain models.', false],
  [400, 'messages[5].content must be a string', false],
  [404, 'No endpoints found that support image input', false],
  [500, 'image input is not supported - hint: you may need to provide the mmproj', false],
  [400, 'The image is too large.', true],
])('after a %i “%s” it goes on without the picture', async (status, message, triesAgain) => {
  const server = await serve('openai', inTurn(refusal(status, message), says('Not read.'), says('Again.')))
  const client = new Client([server])
  expect(await ask(client)).toMatchObject({ text: 'Not read.', isBlind: true })
  await ask(client)
  expect(server.requests.map(hasPicture)).toEqual([true, false, triesAgain])
})

test('the cap is asked for a picture’s tokens', async () => {
  const admit = vi.fn(async () => 'too dear')
  await ask(new Client([await serve('openai', () => says('Yes.'))]), { meter: { admit } })
  const words = estimateInputTokens({
    ...REQUEST,
    messages: REQUEST.messages.map((one) => ({ ...one, picture: null })),
  })
  expect(admit.mock.calls[0][0].inputTokens).toBe(words + 40 * 50)
})

test('the relay writes a picture out as a file that its request names', async () => {
  const folder = makeFolder()
  const { baseUrl: address } = await startModel(relayThrough(folder))
  const reply = ask(new Client([{ access: { provider: 'openai', model: 'm', address, key: null, problem: null } }]))
  const request = await vi.waitUntil(() => readdirSync(folder).find((name) => name.endsWith('.request.txt')), 10_000)
  const [, name] = /^PICTURE (.*)$/m.exec(readFileSync(join(folder, request), 'utf8'))
  expect(readFileSync(join(folder, name))).toEqual(JPEG)
  writeFileSync(join(folder, request.replace('request', 'reply')), 'Seen.')
  expect((await reply).text).toBe('Seen.')
})
