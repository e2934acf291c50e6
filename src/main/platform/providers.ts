import { isNamedServer, modelNameOf, serverNameOf } from '@shared/contract/model-words'
import type { KnownProvider, ModelRef, Price, ProviderId, ProviderStatus } from '@shared/contract/providers'

/** A part of a request that some servers refuse. Only `tools` cannot be done without. */
export type Feature =
  | 'chat-api'
  | 'responses-api'
  | 'json-schema'
  | 'json-tool'
  | 'json-object'
  | 'tools'
  | 'stream-usage'
  /** The usual one, for this model, of `max_tokens` and `max_completion_tokens`. */
  | 'output-field'
  | 'effort'
  | 'cache'
  /** The model's earlier reasoning, sent back with its turns. */
  | 'echo'
  | 'pictures'

export interface Provider {
  label: string
  kind: ProviderStatus['kind']
  api: 'openai' | 'anthropic' | 'ollama' | 'builtin'
  address: string | null
  /** What an address looks like, where each account has its own. */
  exampleAddress?: string
  /** Added to an address that was given as a host alone. */
  basePath?: string
  addressVariable?: string
  keyVariable?: string
  /** Its address may point at any service that speaks its API. */
  standsForOthers?: true
  /** Matches its own models' names, so that it is recognised behind a provider that `standsForOthers`. */
  ownModels?: RegExp
  /** The parts of a request that it is known to refuse. */
  lacks?: Feature[]
  /** It refuses a tool turn that lacks `reasoning_content`, even one that another model made. */
  needsReasoningBack?: true
  /** It takes only tool call ids of nine letters and digits. */
  hasShortCallIds?: true
  /** It refuses a user's message straight after a tool's. */
  needsReplyToTools?: true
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
export const PROVIDERS: Readonly<Record<KnownProvider, Provider>> = {
  openai: {
    label: 'OpenAI',
    kind: 'hosted',
    api: 'openai',
    address: 'https://api.openai.com/v1',
    addressVariable: 'OPENAI_BASE_URL',
    keyVariable: 'OPENAI_API_KEY',
    standsForOthers: true,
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
  azure: {
    label: 'Azure OpenAI',
    kind: 'hosted',
    api: 'openai',
    address: null,
    exampleAddress: 'https://RESOURCE.openai.azure.com',
    basePath: '/openai/v1',
    addressVariable: 'AZURE_OPENAI_ENDPOINT',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    priceList: 'azure',
    standsForOthers: true,
  },
  bedrock: {
    label: 'Bedrock',
    kind: 'hosted',
    api: 'openai',
    address: null,
    exampleAddress: 'https://bedrock-runtime.REGION.amazonaws.com',
    basePath: '/openai/v1',
    addressVariable: 'AWS_BEDROCK_BASE_URL',
    keyVariable: 'AWS_BEARER_TOKEN_BEDROCK',
    priceList: 'aws',
  },
  mistral: {
    label: 'Mistral',
    kind: 'hosted',
    api: 'openai',
    address: 'https://api.mistral.ai/v1',
    basePath: '/v1',
    addressVariable: 'MISTRAL_BASE_URL',
    keyVariable: 'MISTRAL_API_KEY',
    priceList: 'mistral',
    ownModels:
      /^(?:mi|magi|mini|code|dev)stral-(?:small|medium|large|latest|\d+b-latest|\d+b-\d{4}|\d{4})(?:-[\w-]+)?$/,
    // It counts a stream's tokens unasked.
    lacks: ['stream-usage'],
    hasShortCallIds: true,
    needsReplyToTools: true,
  },
  deepseek: {
    label: 'DeepSeek',
    kind: 'hosted',
    api: 'openai',
    address: 'https://api.deepseek.com',
    addressVariable: 'DEEPSEEK_BASE_URL',
    keyVariable: 'DEEPSEEK_API_KEY',
    priceList: 'deepseek',
    ownModels: /^deepseek-(?:chat|reasoner|flash|pro|v[4-9])/,
    lacks: ['json-schema', 'json-tool', 'pictures'],
    needsReasoningBack: true,
  },
  xai: {
    label: 'xAI',
    kind: 'hosted',
    api: 'openai',
    address: 'https://api.x.ai/v1',
    basePath: '/v1',
    addressVariable: 'XAI_BASE_URL',
    keyVariable: 'XAI_API_KEY',
    priceList: 'x-ai',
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
    basePath: '/v1',
    addressVariable: 'LMSTUDIO_BASE_URL',
    runsModels: true,
  },
  compatible: {
    label: 'Compatible server',
    kind: 'server',
    api: 'openai',
    address: null,
    exampleAddress: 'http://localhost:8080/v1',
    addressVariable: 'COMPATIBLE_BASE_URL',
    keyVariable: 'COMPATIBLE_API_KEY',
    standsForOthers: true,
    mayIgnoreSchema: true,
  },
  builtin: {
    label: 'Built-in model',
    kind: 'builtin',
    api: 'builtin',
    address: null,
    runsModels: true,
    isSerial: true,
  },
}

export function providerOf(id: ProviderId): Provider {
  if (!isNamedServer(id)) return PROVIDERS[id]
  const prefix = id.toUpperCase().replace(/\W/g, '_')
  const variables = { addressVariable: `${prefix}_BASE_URL`, keyVariable: `${prefix}_API_KEY` }
  return { ...PROVIDERS.compatible, ...variables, label: serverNameOf(id) }
}

/** The provider whose rules a request must follow. Behind one that `standsForOthers`, the model's name decides. */
export function dialectOf({ provider, model }: ModelRef): Provider {
  const given = providerOf(provider)
  return (given.standsForOthers && Object.values(PROVIDERS).find(({ ownModels }) => ownModels?.test(model))) || given
}

/** How to reach a provider. The built-in model's address is empty. */
export interface ProviderAccess {
  provider: ProviderId
  address: string
  key: string | null
  /** Anthropic's, for a key that belongs to none. */
  workspace?: string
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

/** The models of one run, as worked out from the settings, the keys and the variables. */
export interface ModelPlan {
  chain: ModelAccess[]
  reader: ModelAccess | null
  contextTokens: number
  prices: Record<string, Price>
  tracing: TracingAccess | null
}

/** False for a model that may be running on the user's own hardware. A gateway on this machine may lead to a hosted one. */
export function isHosted(access: ModelRef & { address: string }): boolean {
  const { runsModels, standsForOthers, priceList } = dialectOf(access)
  if (runsModels) return false
  const isClosedModel = /(?:^|[/.])(?:gpt-\d|o\d|claude-|gemini-|grok-)/.test(access.model)
  return !standsForOthers || priceList !== undefined || isClosedModel || access.address.startsWith('https:')
}

export function nameOf(ref: ModelRef): string {
  return `${ref.provider}:${modelNameOf(ref)}`
}

/** What messages call the server: its provider, unless it is at another address. */
export function serverOf({ provider, address }: Omit<ProviderAccess, 'key'>): string {
  const { label, kind, address: usual } = providerOf(provider)
  if (kind === 'builtin') return 'The built-in model'
  if (kind === 'hosted' && address === usual) return label
  const { host } = new URL(address)
  return provider === 'openai' || provider === 'compatible' ? host : `${label} at ${host}`
}

/** "in Settings or GROQ_API_KEY". */
export function whereKeyGoes(provider: ProviderId): string {
  const { keyVariable } = providerOf(provider)
  return keyVariable ? `in Settings or ${keyVariable}` : 'in Settings'
}
