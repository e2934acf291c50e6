import type { Critique, Draft } from '@shared/report/schema'
import type { Branch, RunContext } from '../../../agent/context'
import { clip, tag } from '../../../agent/prompting'
import type { Excerpt } from '../../../text/evidence'
import { describeBrief } from '../../../workflows/research/request'
import type { ResearchState } from '../../../workflows/research/state'

const GAPS_TOKENS = 500

/** All that writing one draft takes. */
export interface Commission {
  branch: Branch
  /** The date, the brief and what the researchers could not find. */
  task: string
  /** Most needed first. */
  dossier: Excerpt[]
  revising: { earlier: Draft; critique: Critique } | null
  /** The most that one prompt may take, so that enough is left to check what it writes. */
  promptTokens: number
  preview: (markdown: string, excerpts: Excerpt[]) => void
}

/** `excerpts` are what its aliases stand for. */
export type Writing =
  | { ok: true; markdown: string; model: string; excerpts: Excerpt[]; truncated: boolean }
  /** A null `problem` means that there was no model to ask. */
  | { ok: false; problem: string | null }

export function describeAssignment(state: ResearchState, run: RunContext, branch: Branch): string {
  const gaps = state.results.flatMap(
    ({ question, findings, unanswered }) => unanswered ?? (findings.length === 0 ? question : []),
  )
  return [
    `Today is ${run.input.date}.`,
    describeBrief(state.brief, state.steering, branch),
    ...(gaps.length === 0
      ? []
      : [tag('not-found-by-one-researcher', clip(gaps.join('\n'), Math.min(GAPS_TOKENS, branch.contextTokens / 16)))]),
  ].join('\n')
}

export function describeCritique({ improvements, unsupportedClaims }: Critique): string {
  const points = [...improvements, ...unsupportedClaims.map((claim) => `Unsupported: ${claim}`)]
  return tag('critique', points.map((point) => `- ${point}`).join('\n'))
}
