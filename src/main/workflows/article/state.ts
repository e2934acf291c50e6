import { Annotation } from '@langchain/langgraph'
import type { Handoff, Seo } from '@shared/article/schema'
import type { Draft } from '@shared/report/schema'
import type { TaskOf } from '@shared/runs/tasks'
import type { RunContext } from '../../agent/context'
import type { Progress } from '../../graphs/article/route'
import { appended, latest } from '../../graphs/channels'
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

export function commissionOf({ input: { task } }: RunContext): TaskOf<'article'> {
  if (task.kind === 'article') return task
  throw new Error('This run is no article.')
}

/** The editor's version if there is one, else the writer's. */
export function currentDraft({ progress }: ArticleState, run: RunContext): Draft | undefined {
  return run.view().drafts[(progress.edit ?? progress.draft ?? 0) - 1]?.draft
}
