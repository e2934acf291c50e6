import { modelNameOf } from '@shared/model-words'
import type { ModelRef, Price, ProviderId, ProviderStatus } from '@shared/providers'

export interface Provider {
  label: string
  kind: ProviderStatus['kind']
  api: 'openai' | 'anthropic' | 'ollama' | 'builtin'
  address: string | null
  addressVariable?: string
  keyVariable?: string
  /** Its name in the published prices. Without one, a model's name alone finds the price. */
  priceList?: string
  /** It runs its models itself, so on this machine they cost nothing. */
  runsModels?: true
  /** The models that it hands on to a cloud service. */
  cloudModels?: RegExp
  /** It works on one request at a time. */
  isSerial?: true
  /** It takes a JSON schema only in a request that is not streamed. */
  cannotStreamSchema?: true
  /** It accepts a JSON schema for some models and then ignores it, so the prompt has to hold it too. */
  mayIgnoreSchema?: true
  /** Added to a request that has tools or a schema. */
  structuredExtras?: Record<string, unknown>
  /** What it accepts in place of its thought signature, on a tool call that another model made. */
  foreignSignature?: string
  /** Where it lists its models, from its address. */
  listPath?: string
}

/** All that differs between providers. One that speaks any of these APIs needs only its id and an entry here. */
export const PROVIDERS: Readonly<Record<ProviderId, Provider>> = {
  openai: {
    label: 'OpenAI',
    kind: 'hosted',
    api: 'openai',
    address: 'https://api.openai.com/v1',
    addressVariable: 'OPENAI_BASE_URL',
    keyVariable: 'OPENAI_API_KEY',
  },
  anthropic: {
    label: 'Anthropic',
    kind: 'hosted',
    api: 'anthropic',
    address: 'https://api.anthropic.com',
    addressVariable: 'ANTHROPIC_BASE_URL',
    keyVariable: 'ANTHROPIC_API_KEY',
    priceList: 'anthropic',
    listPath: '/v1/models?limit=1000',
  },
  gemini: {
    label: 'Gemini',
    kind: 'hosted',
    api: 'openai',
    address: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariable: 'GOOGLE_API_KEY',
    priceList: 'google',
    foreignSignature: 'skip_thought_signature_validator',
  },
  groq: {
    label: 'Groq',
    kind: 'hosted',
    api: 'openai',
    address: 'https://api.groq.com/openai/v1',
    keyVariable: 'GROQ_API_KEY',
    priceList: 'groq',
    cannotStreamSchema: true,
  },
  openrouter: {
    label: 'OpenRouter',
    kind: 'hosted',
    api: 'openai',
    address: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    priceList: 'openrouter',
    structuredExtras: { provider: { require_parameters: true } },
  },
  cerebras: {
    label: 'Cerebras',
    kind: 'hosted',
    api: 'openai',
    address: 'https://api.cerebras.ai/v1',
    keyVariable: 'CEREBRAS_API_KEY',
    priceList: 'cerebras',
  },
  ollama: {
    label: 'Ollama',
    kind: 'server',
    api: 'ollama',
    address: 'http://127.0.0.1:11434',
    addressVariable: 'OLLAMA_HOST',
    runsModels: true,
    cloudModels: /[:-]cloud$/i,
    isSerial: true,
    mayIgnoreSchema: true,
    listPath: '/api/tags',
  },
  lmstudio: {
    label: 'LM Studio',
    kind: 'server',
    api: 'openai',
    address: 'http://127.0.0.1:1234/v1',
    runsModels: true,
  },
  compatible: { label: 'Compatible server', kind: 'server', api: 'openai', address: null, mayIgnoreSchema: true },
  builtin: {
    label: 'Built-in model',
    kind: 'builtin',
    api: 'builtin',
    address: null,
    runsModels: true,
    isSerial: true,
  },
}

/** How to reach a provider. The built-in model's address is empty. */
export interface ProviderAccess {
  provider: ProviderId
  address: string
  key: string | null
}

export interface ModelAccess extends ProviderAccess, ModelRef {
  /** Why it cannot be used, where that is known without asking it. */
  problem: string | null
}

export interface TracingAccess {
  address: string
  key: string
  project: string
}

/** What the settings, the keys and the variables come to for one run. */
export interface ModelPlan {
  chain: ModelAccess[]
  reader: ModelAccess | null
  contextTokens: number
  prices: Record<string, Price>
  tracing: TracingAccess | null
}

export function nameOf(ref: ModelRef): string {
  return `${ref.provider}:${modelNameOf(ref)}`
}

/** What messages call the server: its provider, unless it is at another address. */
export function serverOf({ provider, address }: Omit<ProviderAccess, 'key'>): string {
  const { label, kind, address: usual } = PROVIDERS[provider]
  if (kind === 'builtin') return 'The built-in model'
  if (kind === 'hosted' && address === usual) return label
  const { host } = new URL(address)
  return provider === 'openai' || provider === 'compatible' ? host : `${label} at ${host}`
}

/** "in Settings or GROQ_API_KEY". */
export function whereKeyGoes(provider: ProviderId): string {
  const { keyVariable } = PROVIDERS[provider]
  return keyVariable ? `in Settings or ${keyVariable}` : 'in Settings'
}
