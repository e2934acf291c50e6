import type { ModelRef } from '@shared/contract/providers'
import type { Feature } from '../../platform/providers'
import type { ChatRequest } from '../chat'
import { isKnownToReason, mayReasonInItsText } from '../reasoning'

/** The first output allowance for reasoning, on top of the answer's. */
export const REASONING_TOKENS = 4_000

export interface Refusal {
  feature: Feature
  reason: string
  /** The server lacks the feature, as opposed to objecting to this request's schema or tools. */
  isGeneral: boolean
}

/** What a model has shown of itself. It holds for as long as the process runs. */
export class Lessons {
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
    // It was one conversation's reasoning that the server would not take back.
    if (feature === 'echo') return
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
