import { calcPrice, type PriceOptions } from '@pydantic/genai-prices'
import type { Price } from '@shared/contract/providers'
import type { Usage } from '@shared/runs/events'
import { staysOnMachine } from '../platform/local-only'
import { nameOf, providerOf, type ModelAccess, type ModelPlan } from '../platform/providers'

export type UserSettings = Pick<ModelPlan, 'prices' | 'contextTokens'>
type Model = Pick<ModelAccess, 'provider' | 'address' | 'model'>

export interface Published {
  /** Null is unknown. */
  price: Price | null
  contextTokens: number | null
}

/** `inputTokens` includes those that were read from the prompt cache, and those that were written to it. */
export interface TokenCount {
  inputTokens: number
  outputTokens: number
  cachedTokens?: number
  cacheWriteTokens?: number
}

/** List prices of models that came out after the package's data was made. */
const NEWER: Record<string, Published> = {
  'claude-fable-5-2': { price: { input: 8, output: 40, cacheRead: 0.2, cacheWrite: 10 }, contextTokens: 1_000_000 },
}

/** The most that Anthropic charges for a read and a write, as multiples of the input price. */
const ANTHROPIC_CACHE: Price = { input: 1, output: 0, cacheRead: 0.1, cacheWrite: 1.25 }

/** The user's own price comes first. Only the package's bundled data is read: its updater is never started. */
export function lookUp(model: Model, settings: UserSettings): Published {
  const published = publishedFor(model, settings.contextTokens)
  const name = [nameOf(model), model.model].find((each) => Object.hasOwn(settings.prices, each))
  const own = name === undefined ? undefined : settings.prices[name]
  if (!own) return published
  // The user enters no cache prices, so those keep their proportion to the input price.
  const {
    input = 1,
    cacheRead,
    cacheWrite,
  } = published.price ?? (model.provider === 'anthropic' ? ANTHROPIC_CACHE : {})
  const scaled = (rate: number | undefined): number | undefined => rate && (rate / input) * own.input
  return { ...published, price: { cacheRead: scaled(cacheRead), cacheWrite: scaled(cacheWrite), ...own } }
}

export function usageOf(count: TokenCount, price: Price | null): Usage {
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 } = count
  const tokens = { inputTokens, outputTokens, ...(cachedTokens > 0 && { cachedTokens }) }
  if (price === null) return { ...tokens, costUsd: null }
  const { input, output, cacheRead = input, cacheWrite = input } = price
  const uncached = Math.max(0, inputTokens - cachedTokens - cacheWriteTokens)
  const cost = uncached * input + cachedTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output
  return { ...tokens, costUsd: cost / 1e6 }
}

function publishedFor(model: Model, contextTokens: number): Published {
  const { runsModels, priceList } = providerOf(model.provider)
  if (runsModels) return { price: staysOnMachine(model) ? { input: 0, output: 0 } : null, contextTokens: null }
  // An open model costs something else at each host, so a provider with a list of its own is never priced from another's.
  const found = priceList
    ? find(model.model, { providerId: priceList }, contextTokens)
    : (find(model.model, { providerApiUrl: model.address }, contextTokens) ??
      find(model.model.replace(/^.*\//, ''), {}, contextTokens))
  return found ?? { price: null, contextTokens: null }
}

/** Where a price rises with the prompt's length, it is that of the longest prompt that can be sent. */
function find(name: string, options: PriceOptions, tokens: number): Published | null {
  const found = calcPrice({ input_tokens: tokens, output_tokens: tokens }, name, options)
  if (found === null) return Object.hasOwn(NEWER, name) ? (NEWER[name] ?? null) : null
  const perMillion = (dollars: number): number => Number(((dollars / tokens) * 1e6).toPrecision(10))
  const rateOf = (kind: 'cache_read' | 'cache_write'): number | undefined => {
    if (found.model_price[`${kind}_mtok`] === undefined) return undefined
    return perMillion(calcPrice({ input_tokens: tokens, [`${kind}_tokens`]: tokens }, name, options)?.input_price ?? 0)
  }
  const [input, output] = [perMillion(found.input_price), perMillion(found.output_price)]
  // An entry with no figures is free only if it says so.
  const isPriced = found.total_price > 0 || name.endsWith(':free')
  return {
    price: isPriced ? { input, output, cacheRead: rateOf('cache_read'), cacheWrite: rateOf('cache_write') } : null,
    contextTokens: found.model.context_window ?? null,
  }
}
