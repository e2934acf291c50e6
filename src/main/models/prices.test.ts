import { expect, test } from 'vitest'
import type { ProviderId } from '@shared/providers'
import { PROVIDERS } from '../providers'
import { lookUp } from './prices'

const LOOPBACK = 'http://127.0.0.1:9000/v1'
const FREE = { input: 0, output: 0 }

function priceOf(provider: ProviderId, model: string, address = PROVIDERS[provider].address ?? '', prices = {}) {
  return lookUp({ provider, model, address }, { prices, contextTokens: 32_000 }).price
}

test('a price goes by the model’s name, behind any address', () => {
  const price = { input: 0.15, output: 0.6 }
  expect(priceOf('openai', 'gpt-4o-mini')).toEqual(price)
  expect(priceOf('openai', 'gpt-4o-mini', LOOPBACK)).toEqual(price)
  expect(priceOf('compatible', 'openai/gpt-4o-mini', LOOPBACK)).toEqual(price)
  expect(priceOf('openai', 'claude-sonnet-4-5', LOOPBACK)).toEqual(priceOf('anthropic', 'claude-sonnet-4-5'))
})

test('an open model has the price of its host', () => {
  const atGroq = priceOf('groq', 'openai/gpt-oss-120b')
  expect(priceOf('openai', 'openai/gpt-oss-120b', PROVIDERS.groq.address ?? '')).toEqual(atGroq)
  expect(priceOf('cerebras', 'gpt-oss-120b')?.input).toBeGreaterThan(atGroq?.input ?? Infinity)
})

test.each([
  ['openai', 'never-heard-of', undefined, null],
  ['openai', 'constructor', LOOPBACK, null],
  ['openrouter', 'openrouter/auto', undefined, null],
  ['openrouter', 'meta-llama/llama-3.3-70b-instruct:free', undefined, FREE],
  ['builtin', 'any', undefined, FREE],
  ['ollama', 'gpt-oss:20b', undefined, FREE],
  ['lmstudio', 'mistral-7b', undefined, FREE],
  ['ollama', 'gpt-oss:120b-cloud', undefined, null],
  ['ollama', 'gpt-oss:20b', 'https://models.example', null],
] as const)('%s:%s at %s costs %j', (provider, model, address, price) => {
  expect(priceOf(provider, model, address)).toEqual(price)
})

test('the user’s own price comes first', () => {
  const own = { input: 1, output: 2 }
  expect(priceOf('openai', 'gpt-4o-mini', undefined, { 'gpt-4o-mini': own })).toEqual(own)
})
