import type { ChatRequest } from './chat'

/** A part of a request that some servers refuse. Only `tools` cannot be done without. */
export type Feature = 'json-schema' | 'json-tool' | 'tools' | 'stream-usage' | 'max-tokens' | 'effort'

/** How a refusal names each, from the most telling to the least. */
export const FEATURE_NAMES: [Feature, RegExp][] = [
  ['max-tokens', /max_completion_tokens/i],
  ['stream-usage', /stream_options|include_usage/i],
  ['effort', /reasoning[_. ]effort|\bthink(ing)?\b/i],
  ['json-schema', /response[_ ]format|json[_ ]schema|json mode|structured output|output_config/i],
  ['json-tool', /tool|function[ _]call|--jinja/i],
  [
    'tools',
    /(support|enable)[^.]*\b(tool|function)|(tool|function)[^.]*(support|enable|--jinja|requires)|field.{0,4}tools/i,
  ],
]

const OPENAI_REASONER = /^(?:o\d|gpt-[5-9](?!.*-chat))/
const OTHER_REASONER = /gpt-oss|^gemini-(?:2\.5|[3-9])/
const NO_TOOLS_WHILE_REASONING = /^gpt-(?:5\.[6-9]|[6-9])/

/** What to put in this request, given what the model has refused. JSON steps down from a schema to a tool to a prompt. */
export function featuresFor(request: ChatRequest, model: string, refused: ReadonlySet<Feature>): Set<Feature> {
  const wanted: Feature[] = ['stream-usage', 'effort']
  if (!OPENAI_REASONER.test(model)) wanted.push('max-tokens')
  if (request.tools?.length) wanted.push('tools')
  if (request.json && !refused.has('json-schema')) wanted.push('json-schema')
  else if (request.json && !refused.has('tools')) wanted.push('json-tool')
  return new Set(wanted.filter((feature) => !refused.has(feature)))
}

/** Such a model's reasoning comes out of its output allowance. */
export function isKnownToReason(model: string): boolean {
  return OPENAI_REASONER.test(model) || OTHER_REASONER.test(model)
}

/** Low, since each step of a run is small and reasoning is paid for as output. Null for a model that takes none. */
export function effortFor(model: string, hasTools: boolean): 'none' | 'low' | null {
  if (!isKnownToReason(model)) return null
  return hasTools && NO_TOOLS_WHILE_REASONING.test(model) ? 'none' : 'low'
}
