// What a model's name says of its reasoning. A name can hide that, as a deployment's does, so each of these is only
// where a model starts: `ModelQuirks` corrects it from the replies and refusals.
import type { ModelRef } from '@shared/contract/providers'
import { dialectOf, PROVIDERS } from '../platform/providers'

const OPENAI = /(?:^|[/.])(?:o\d|gpt-[5-9](?!.*-chat))/
const TOOLS_NEED_RESPONSES = /(?:^|[/.])gpt-(?:5\.[6-9]|[6-9])/
const TAKES_EFFORT =
  /gpt-oss|gemini-(?:2\.5|[3-9])|claude-[a-z]+-(?:[5-9]|4[-.][6-9])|deepseek-(?:reasoner|flash|pro|v[4-9])|grok-(?:3-mini|4\.[3-9]|[5-9])/i
/** Their templates may open the reasoning in the prompt, so that only a closing tag marks it. */
const OPEN_WEIGHTS = /^(?!.*(?:instruct|coder)).*(?:qwen3|qwq|deepseek-r1|thinking)/i
const OTHERS = /grok-4(?!.*non-reasoning)|magistral|glm-(?:4\.[5-9]|[5-9])|kimi-k(?:2\.[5-9]|[3-9])|minimax-m/i

export function isKnownToReason({ model }: ModelRef): boolean {
  return [OPENAI, TAKES_EFFORT, OPEN_WEIGHTS, OTHERS].some((names) => names.test(model))
}

export function mayReasonInItsText({ provider, model }: ModelRef): boolean {
  return provider !== 'builtin' && provider !== 'openrouter' && OPEN_WEIGHTS.test(model)
}

/** OpenRouter makes that choice itself. */
export function needsResponsesForTools({ provider, model }: ModelRef): boolean {
  return provider !== 'openrouter' && TOOLS_NEED_RESPONSES.test(model)
}

export function usualOutputField({ provider, model }: ModelRef): 'max_tokens' | 'max_completion_tokens' {
  const isOpenAis = provider === 'azure' || (provider !== 'openrouter' && OPENAI.test(model))
  return isOpenAis ? 'max_completion_tokens' : 'max_tokens'
}

export function takesEffort({ model }: ModelRef): boolean {
  return OPENAI.test(model) || TAKES_EFFORT.test(model)
}

/** The Chat Completions fields that keep reasoning short: each step of a run is small, and reasoning is paid for. */
export function effortFields(ref: ModelRef, hasTools: boolean): Record<string, unknown> {
  const dialect = dialectOf(ref)
  const isAnyServer = dialect.standsForOthers || dialect.runsModels
  if (dialect === PROVIDERS.openrouter) return { reasoning: { effort: 'low' } }
  // Alibaba's service reads the first switch, and llama.cpp and vLLM the second.
  if (/qwen3/i.test(ref.model))
    return isAnyServer ? { enable_thinking: false, chat_template_kwargs: { enable_thinking: false } } : {}
  if (hasTools && needsResponsesForTools(ref)) return { reasoning_effort: 'none' }
  const isUnnamed = dialect.standsForOthers && !isKnownToReason(ref)
  return takesEffort(ref) || isUnnamed ? { reasoning_effort: 'low' } : {}
}
