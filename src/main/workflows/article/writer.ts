import { ARTICLE_WORDS } from '@shared/article/kind'
import { shorten } from '@shared/format/words'
import { isDoubt, sentencesOf } from '@shared/report/reading'
import type { Draft } from '@shared/report/schema'
import { taskOf, type Branch, type RunContext } from '../../agent/context'
import { readInbox, steeringIn } from '../../agent/graph'
import { clip, standingInstructions, tag, withoutOpenMarker } from '../../agent/prompting'
import { leftInAll, minus, plus, type Spend } from '../../agent/spend'
import { checkDraft } from '../../claims/check'
import { compose, tidy } from '../../claims/draft/compose'
import { publish, unpublish, type Manuscript } from '../../claims/draft/manuscript'
import { CITES_NOTHING, describeDraft, rankEvidence, RULES, writeFromEvidence } from '../../steps/writing'
import type { Excerpt } from '../../text/evidence'
import { afterDraft, currentDraft, type ArticleState, type ArticleUpdate } from './state'

export const ARTICLE_TOKENS = 6_000
/** The evidence goes to the checker and the editor too, and perhaps round again. */
const PROMPT_SHARE = 0.2
const CAP_SHARE = 0.85

const SYSTEM = `You write an article for publication, from a commission and the evidence that researchers found.

Give it a "# " headline, an opening that tells this audience why it matters, a few "## " sections that each make one \
point, and an ending that leaves them something to keep. Write prose, in the tone asked for, and explain what this \
audience would not know.

${RULES}`

export async function write(state: ArticleState, run: RunContext): Promise<ArticleUpdate> {
  const progress = { ...state.progress, hasLateMessage: false }
  const earlier = currentDraft(state, run)
  const allowance = leftInAll(run.limits, state)
  const path = `writer/${state.drafts.length + 1}`
  const branch = run.branch(path, {
    agent: 'writer',
    allowance,
    capShare: CAP_SHARE,
    isDispensable: earlier !== undefined,
  })
  const step = branch.step('write', earlier ? 'Rewriting the article' : 'Writing the article')
  const { steering } = await readInbox(run, branch, state.steering)
  const closing = (excerpts: Excerpt[]): string =>
    earlier
      ? `${tag('earlier-draft', describeDraft(earlier, excerpts))}\n${tag('editor-demands', state.demand)}\nRewrite the article to meet the editor's demands.`
      : 'Now write the article from this evidence, citing it like this [E1].'

  const premises = premisesOf(run)
  const writing = await writeFromEvidence(
    {
      branch,
      task: describeArticleTask(run, branch, steering),
      rankedEvidence: rankEvidence(state.results, earlier?.citations ?? [], run.corpus()),
      promptTokens: Math.max(3_000, allowance.tokens * PROMPT_SHARE),
      preview: (text, excerpts) => run.showDraft(() => publish(compose(withoutOpenMarker(text), excerpts, premises))),
    },
    { system: SYSTEM, closing, replyTokens: ARTICLE_TOKENS },
  )

  const giveUp = (problem: string, spent: Spend): ArticleUpdate => {
    step.failed(`Could not ${earlier ? 'rewrite' : 'write'} the article`, `The model failed: ${problem}.`)
    const cost = earlier
      ? `The rewrite that ${state.progress.hasLateMessage ? 'you' : 'the editor'} asked for was not made`
      : 'The evidence is shown as quotes'
    return {
      progress: earlier ? { ...progress, rewrites: progress.rewrites + 1 } : { ...progress, canWrite: false },
      shortfalls: [`${cost}, because the model could not write it: ${problem}.`],
      spent,
    }
  }
  if (!writing.ok) return giveUp(writing.problem, branch.spent())
  const written = compose(writing.markdown, writing.excerpts, premises)
  if (publish(written).citations.length === 0) return giveUp(CITES_NOTHING, branch.spent())

  step.done(earlier ? 'Rewrote the article' : 'Wrote a draft')
  const { number, ...update } = await submit({ ...writing, written, earlier }, { state, run, branch })
  if (number === null) return giveUp(CITES_NOTHING, update.spent)
  return { ...update, steering, demand: '', progress: { ...progress, ...afterDraft(progress, number) } }
}

export function describeArticleTask(run: RunContext, branch: Branch, steering: string[]): string {
  const { audience, tone, length } = taskOf(run, 'article')
  return [
    `Today is ${run.input.date}.`,
    ...standingInstructions(run.input.instructions, branch),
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

interface Version {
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
    doubts: sentencesOf(draft.blocks).filter(isDoubt).length,
    shortfalls: shortfalls.filter((note) => note !== false),
  }
  return { number, drafts: [...state.drafts, record], spent }
}
