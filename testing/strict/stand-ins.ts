import { listenAsProvider, type ProviderServer } from '../provider-servers'
import type { Script } from '../scripted-model'
import { astra } from './astra'
import { deepSeek, lmStudio, mistral } from './chat-completions'
import { claude } from './claude'
import { type Dialect, strictProvider } from './strict-provider'

/** Today's models, each as `FOOTNOTE_MODEL` names it, with the prefix of its provider's variables. */
export const STAND_INS: Record<string, { model: string; prefix: string; dialect: () => Dialect }> = {
  'Claude 5.5': { model: 'anthropic:claude-sonnet-5-5', prefix: 'ANTHROPIC', dialect: claude },
  'GPT-6 Astra': { model: 'openai:gpt-6-astra', prefix: 'OPENAI', dialect: () => astra },
  DeepSeek: { model: 'deepseek:deepseek-v4-pro', prefix: 'DEEPSEEK', dialect: () => deepSeek },
  Mistral: { model: 'mistral:magistral-medium-latest', prefix: 'MISTRAL', dialect: () => mistral },
  'LM Studio': { model: 'lmstudio:qwen/qwen3.5-9b', prefix: 'LMSTUDIO', dialect: () => lmStudio },
}

export interface StandIn extends ProviderServer {
  refused: string[]
  /** The variables that point Footnote at it. */
  env: Record<string, string>
}

export async function startStandIn(name: string, script?: Script): Promise<StandIn> {
  const { model, prefix, dialect } = STAND_INS[name]!
  const { behave, refused } = strictProvider(dialect(), script)
  const server = await listenAsProvider(behave)
  const base = prefix === 'ANTHROPIC' ? server.address : `${server.address}/v1`
  return Object.assign(server, { refused, env: { FOOTNOTE_MODEL: model, [`${prefix}_BASE_URL`]: base } })
}

/** Has Ask search twice before it answers, so that its conversation holds more than one signed turn. */
export const searchesFirst: Script = ({ role, turn, text }) => {
  const question = /<question>([\s\S]*?)<\/question>/.exec(text)?.[1]
  const query = turn === 0 ? question : `${question} in total`
  return role === 'ask' && turn < 2 ? { tools: [{ name: 'search', args: { queries: [query] } }] } : undefined
}
