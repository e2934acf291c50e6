import type { ModelRef } from '@shared/contract/providers'
import { dialectOf, type Feature } from '../../platform/providers'
import { picturesIn, type ChatRequest } from '../chat'
import { isKnownToReason, mayReasonInItsText, needsResponsesForTools } from '../reasoning'

/** The first output allowance for reasoning, on top of the answer's. */
export const REASONING_TOKENS = 4_000

export interface Refusal {
  feature: Feature
  reason: string
  /** The server lacks the feature, as opposed to objecting to this request's schema or tools. */
  isGeneral: boolean
}

/** What a model has been seen to refuse or to need. It is remembered until the process ends. */
export class ModelQuirks {
  reasoningTokens: number
  /** Its text is reasoning until a closing tag comes. Null until a reply has shown whether that is so. */
  private opensInReasoning: boolean | null = null
  mostOutputTokens: number = Infinity
  private readonly refusals = new Map<string, Map<Feature, string>>()

  constructor(private readonly ref: ModelRef) {
    this.reasoningTokens = isKnownToReason(ref) ? REASONING_TOKENS : 0
  }

  /** A schema's grammar leaves no room for reasoning in the text. */
  startsWithReasoning({ json }: ChatRequest): boolean {
    return !json && (this.opensInReasoning ?? mayReasonInItsText(this.ref))
  }

  noteReply({ json }: ChatRequest, hadClosingTagAlone: boolean): void {
    if (hadClosingTagAlone || !json) this.opensInReasoning ||= hadClosingTagAlone
  }

  /** With the server's words for each. */
  refusedFor(request: ChatRequest): Map<Feature, string> {
    const scopes = [ALL, kindOf(request), shapeOf(request)]
    return new Map(scopes.flatMap((scope) => [...(this.refusals.get(scope) ?? [])]))
  }

  /** A refusal is remembered only for the requests that it says something about. */
  noteRefusal({ feature, reason, isGeneral }: Refusal, request: ChatRequest): void {
    // It was one conversation's reasoning, or its pictures, that the server would not take.
    if (feature === 'echo' || (feature === 'pictures' && !isGeneral)) return
    const dependsOnTools = feature === 'effort' || feature === 'chat-api'
    const scope = !isGeneral ? shapeOf(request) : dependsOnTools ? kindOf(request) : ALL
    this.refusals.set(scope, new Map(this.refusals.get(scope)).set(feature, reason))
  }
}

const ALL = 'all'

function kindOf({ tools }: ChatRequest): string {
  return tools?.length ? 'with tools' : 'without tools'
}

function shapeOf({ tools, json }: ChatRequest): string {
  return JSON.stringify([tools, json])
}

/** The words by which an error message names each feature, the most specific first. */
export const FEATURE_NAMES: [Feature, RegExp][] = [
  ['chat-api', /function tools with reasoning_effort|v1\/responses|responses api/i],
  ['echo', /signature|different conversation|encrypted.content|reasoning_content(?!.*passed back)/i],
  ['output-field', /max_completion_tokens/i],
  ['stream-usage', /stream_options|include_usage/i],
  ['cache', /cache_control/i],
  ['json-tool', /tool_choice/i],
  ['effort', /effort|\bthink(ing)?\b|enable_thinking|chat_template_kwargs|supported values are: .low/i],
  ['json-schema', /response[_ ]format|json[_ ]schema|json mode|structured output|output_config|text\.format/i],
  ['json-object', /response[_ ]format|json[_ ](mode|object)/i],
  ['json-tool', /tool|function[ _]call|--jinja/i],
  [
    'tools',
    /(support|enable)[^.]*\b(tool|function)|(tool|function)[^.]*(support|enable|--jinja|requires)|field.{0,4}tools/i,
  ],
]

const TEXT_ONLY = /gpt-oss|gpt-3\.5|\bo[13]-mini|codestral|qwq|coder/i
const SEES =
  /vl\b|vision|llava|gemma-?[3-9](?!n|:1b|:270m)|llama-?4|minicpm-v|qwen3\.[5-9]|ministral-3|mistral-small3\.[1-9]/i

/** A server refuses a picture that its model cannot see, except Ollama, which may drop it without a word. */
function maySee(ref: ModelRef): boolean {
  const { api } = dialectOf(ref)
  return api === 'ollama' ? SEES.test(ref.model) : api !== 'builtin' && !TEXT_ONLY.test(ref.model)
}

/**
 * What to put in this request, given what the model has refused. JSON steps down from a schema to a tool to a prompt.
 * Null if it has refused something that the request cannot do without.
 */
export function featuresFor(request: ChatRequest, ref: ModelRef, refused: Iterable<Feature>): Set<Feature> | null {
  const { lacks = [], api } = dialectOf(ref)
  const without = new Set([...lacks, ...refused])
  const first = (...choices: Feature[]): Feature | undefined => choices.find((feature) => !without.has(feature))
  const hasTools = Boolean(request.tools?.length)
  const prefersResponses = hasTools && needsResponsesForTools(ref)
  const endpoint = prefersResponses ? first('responses-api', 'chat-api') : first('chat-api', 'responses-api')
  if (endpoint === undefined || (hasTools && without.has('tools'))) return null

  const wanted: (Feature | undefined)[] = ['effort', 'cache']
  if (api === 'openai') wanted.push(endpoint, 'stream-usage', 'output-field')
  if (hasTools) wanted.push('tools')
  if (request.messages.some((message) => message.role === 'assistant' && message.echo)) wanted.push('echo')
  if (picturesIn(request.messages).length > 0 && maySee(ref)) wanted.push('pictures')
  if (request.json && lacks.includes('json-schema')) wanted.push('json-object')
  else if (request.json) wanted.push(without.has('tools') ? first('json-schema') : first('json-schema', 'json-tool'))
  return new Set(wanted.filter((feature) => feature !== undefined)).difference(without)
}
