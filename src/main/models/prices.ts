import { calcPrice, type PriceOptions } from '@pydantic/genai-prices'
import type { Price } from '@shared/providers'
import { staysOnMachine } from '../local-only'
import { type ModelAccess, type ModelPlan, nameOf, PROVIDERS } from '../providers'

export type Terms = Pick<ModelPlan, 'prices' | 'contextTokens'>
type Model = Pick<ModelAccess, 'provider' | 'address' | 'model'>

export interface Published {
  /** Null is unknown. */
  price: Price | null
  contextTokens: number | null
}

/** The user's own price comes first. Only the package's bundled data is read: its updater is never started. */
export function lookUp(model: Model, terms: Terms): Published {
  const published = publishedFor(model, terms.contextTokens)
  const name = [nameOf(model), model.model].find((each) => Object.hasOwn(terms.prices, each))
  return { ...published, price: name === undefined ? published.price : (terms.prices[name] ?? null) }
}

function publishedFor(model: Model, contextTokens: number): Published {
  const { runsModels, priceList } = PROVIDERS[model.provider]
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
  if (found === null) return null
  const perMillion = (dollars: number): number => Number(((dollars / tokens) * 1e6).toPrecision(10))
  // An entry with no figures is free only if it says so.
  const isPriced = found.total_price > 0 || name.endsWith(':free')
  return {
    price: isPriced ? { input: perMillion(found.input_price), output: perMillion(found.output_price) } : null,
    contextTokens: found.model.context_window ?? null,
  }
}
