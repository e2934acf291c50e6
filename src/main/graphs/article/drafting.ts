import { ARTICLE_WORDS } from '@shared/article/kind'
import { shorten } from '@shared/format/words'
import { sentencesOf } from '@shared/report/reading'
import type { Draft } from '@shared/report/schema'
import type { Branch, RunContext } from '../../agent/context'
import { clip, tag } from '../../agent/prompting'
import { leftInAll, minus, plus, type Spend } from '../../agent/spend'
import { isDoubted } from '../../claims/check'
import { publish, unpublish, type Manuscript } from '../../claims/draft/manuscript'
import { tidy } from '../../evidence/tidy'
import { commissionOf, type ArticleState, type ArticleUpdate } from '../../workflows/article/state'
import { checkDraft } from '../claims/check-draft'
import { steeringIn } from '../inbox'

export function describeCommission(run: RunContext, branch: Branch, steering: string[]): string {
  const { audience, tone, length } = commissionOf(run)
  return [
    `Today is ${run.input.date}.`,
    tag('topic', clip(run.input.question, branch.contextTokens / 10)),
    tag('audience', audience),
    tag('tone', tone),
    tag('length', `about ${ARTICLE_WORDS[length]} words, or fewer if the evidence will not carry that many`),
    ...steering.map((text) => tag('user-added', clip(text, branch.contextTokens / 16 / steering.length))),
  ].join('\n')
}

export function premisesOf(run: RunContext): string[] {
  return [run.input.date, run.input.question, ...steeringIn(run.view())]
}

export interface Version {
  written: Manuscript
  model: string
  truncated: boolean
  /** Its unchanged sentences keep their verdicts. */
  earlier: Draft | undefined
}

/** Checks a writer's or an editor's text, and shows it as the next draft. One left with no citation gets no number. */
export async function submit(
  { written, model, truncated, earlier }: Version,
  { state, run, branch }: { state: ArticleState; run: RunContext; branch: Branch },
): Promise<Pick<ArticleUpdate, 'drafts'> & { spent: Spend; number: number | null }> {
  const number = state.drafts.length + 1
  const title = written.title || earlier?.title || shorten(run.input.question, 160)
  const checked = await checkDraft(
    { ...written, title, blocks: tidy(written.blocks) },
    {
      path: `checker/${number}`,
      premises: premisesOf(run),
      earlier: earlier ? unpublish(earlier, written.excerpts) : null,
      allowance: minus(leftInAll(run.limits, state), branch.spent()),
    },
    run,
  )
  const draft = publish(checked.manuscript)
  const spent = plus(branch.spent(), checked.spent)
  if (draft.citations.length === 0) return { number: null, spent }
  run.announce({ type: 'drafted', number, draft })
  const shortfalls = [truncated && 'The model stopped short, so part of the article is missing.', checked.shortfall]
  const record = {
    score: null,
    writtenBy: model,
    doubts: sentencesOf(draft.blocks).filter(isDoubted).length,
    shortfalls: shortfalls.filter((note) => note !== false),
  }
  return { number, drafts: [...state.drafts, record], spent }
}
