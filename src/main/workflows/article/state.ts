import { Annotation } from '@langchain/langgraph'
import type { Handoff, Seo } from '@shared/article/kind'
import type { Draft } from '@shared/report/schema'
import type { RunContext } from '../../agent/context'
import { appended, latest } from '../../agent/graph'
import { ResearchAnnotation } from '../research/state'

/** Its researcher is a round of the research graph, so it has that state too. The drafts themselves are events. */
export const ArticleAnnotation = Annotation.Root({
  ...ResearchAnnotation.spec,
  progress: latest<Progress>({
    isResearched: false,
    canWrite: true,
    draft: null,
    edit: null,
    verdict: null,
    rewrites: 0,
    hasSeo: false,
  }),
  /** What the editor wants of a rewrite. */
  demand: latest(''),
  seo: latest<Seo | null>(null),
  handoffs: appended<Handoff>(),
})

export type ArticleState = typeof ArticleAnnotation.State
export type ArticleUpdate = typeof ArticleAnnotation.Update

/** The editor's version if there is one, else the writer's. */
export function currentDraft({ progress }: ArticleState, run: RunContext): Draft | undefined {
  return run.view().drafts[(progress.edit ?? progress.draft ?? 0) - 1]?.draft
}

const MOST_REWRITES = 1

/** All that decides where an article goes next. */
export interface Progress {
  isResearched: boolean
  /** There is evidence, and a model that has not failed to write from it. */
  canWrite: boolean
  /** The numbers of the writer's latest draft, and of the editor's version of it. */
  draft: number | null
  edit: number | null
  verdict: 'approve' | 'rewrite' | null
  rewrites: number
  hasSeo: boolean
  /** The user has said something since the text was finished. */
  hasLateMessage?: boolean
}

/** The route, and code's own reason for it. */
export function routeOf({
  isResearched,
  canWrite,
  draft,
  verdict,
  rewrites,
  hasSeo,
  hasLateMessage,
}: Progress): Handoff {
  if (!isResearched) return { to: 'researcher', why: 'There is no evidence to write from yet.' }
  if (draft === null && canWrite) return { to: 'writer', why: 'The evidence is in, and there is no draft yet.' }
  if (hasLateMessage) return { to: 'writer', why: 'The text has yet to follow your message.' }
  if (draft !== null && verdict === null) return { to: 'editor', why: 'The draft has not been edited.' }
  if (verdict === 'rewrite' && rewrites < MOST_REWRITES)
    return { to: 'writer', why: 'The editor has asked for a rewrite.' }
  if (hasSeo) return { to: 'finish', why: 'The text and its SEO package are done.' }
  if (draft === null) return { to: 'seo', why: 'No draft could be written, so what was found stands as it is.' }
  return {
    to: 'seo',
    why:
      verdict === 'rewrite'
        ? 'The one rewrite is used, so a second demand counts as approval.'
        : 'The editor has approved the text.',
  }
}

/** What a new draft changes. The edit and the verdict were of the old one. */
export function afterDraft(
  { draft, rewrites }: Progress,
  number: number,
): Pick<Progress, 'draft' | 'edit' | 'verdict' | 'rewrites'> {
  return { draft: number, edit: null, verdict: null, rewrites: draft === null ? rewrites : rewrites + 1 }
}
