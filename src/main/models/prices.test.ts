import { expect, test } from 'vitest'
import type { ProviderId } from '@shared/contract/providers'
import { providerOf } from '../platform/providers'
import { lookUp, usageOf } from './prices'

const LOOPBACK = 'http://127.0.0.1:9000/v1'
const FREE = { input: 0, output: 0 }

function priceOf(provider: ProviderId, model: string, address = providerOf(provider).address ?? '', prices = {}) {
  return lookUp({ provider, model, address }, { prices, contextTokens: 32_000 }).price
}

test('a price goes by the model’s name, behind any address', () => {
  const price = { input: 0.15, output: 0.6, cacheRead: 0.075 }
  expect(priceOf('openai', 'gpt-4o-mini')).toEqual(price)
  expect(priceOf('openai', 'gpt-4o-mini', LOOPBACK)).toEqual(price)
  expect(priceOf('compatible', 'openai/gpt-4o-mini', LOOPBACK)).toEqual(price)
  expect(priceOf('openai', 'claude-sonnet-4-5', LOOPBACK)).toEqual(priceOf('anthropic', 'claude-sonnet-4-5'))
})

test('an open model has the price of its host', () => {
  const atGroq = priceOf('groq', 'openai/gpt-oss-120b')
  expect(priceOf('openai', 'openai/gpt-oss-120b', providerOf('groq').address ?? '')).toEqual(atGroq)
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

test.each([
  ['anthropic', 'claude-haiku-5-5', { input: 0.1, cacheRead: 0.01, cacheWrite: 0.125 }],
  ['anthropic', 'claude-opus-5-5', { input: 4, cacheRead: 0.2, cacheWrite: 5 }],
  ['anthropic', 'claude-fable-5-2', { input: 8, output: 40 }],
  ['azure', 'gpt-6-astra', { input: 10, output: 50 }],
  ['bedrock', 'openai.gpt-6-astra', { input: 11, output: 55 }],
  ['mistral', 'mistral-medium-latest', { input: 1.5, output: 7.5 }],
  ['xai', 'grok-4.7', { input: 2, output: 6 }],
] as const)('%s:%s is priced', (provider, model, price) => {
  expect(priceOf(provider, model)).toMatchObject(price)
})

test('the user’s own price comes first, and the cache’s prices follow it', () => {
  const own = { input: 1, output: 2 }
  expect(priceOf('openai', 'gpt-4o-mini', undefined, { 'gpt-4o-mini': own })).toEqual({ ...own, cacheRead: 0.5 })
  expect(priceOf('anthropic', 'new', undefined, { new: own })).toEqual({ ...own, cacheRead: 0.1, cacheWrite: 1.25 })
})

test('each kind of input token is paid for at its own price', () => {
  const count = { inputTokens: 7e6, cachedTokens: 4e6, cacheWriteTokens: 2e6, outputTokens: 1e6 }
  expect(usageOf(count, { input: 4, output: 20, cacheRead: 0.25, cacheWrite: 5 }).costUsd).toBe(4 + 1 + 10 + 20)
  expect(usageOf(count, { input: 4, output: 20 }).costUsd).toBe(28 + 20)
})
