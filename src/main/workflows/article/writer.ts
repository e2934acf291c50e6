import type { RunContext } from '../../agent/context'
import { conversation, roomFor, tag, withoutOpenMarker } from '../../agent/prompting'
import { leftInAll, type Spend } from '../../agent/spend'
import { compose } from '../../claims/draft/compose'
import { publish } from '../../claims/draft/manuscript'
import { describeCommission, premisesOf, submit } from '../../graphs/article/drafting'
import { afterDraft } from '../../graphs/article/route'
import { readInbox } from '../../graphs/inbox'
import { describeDraft } from '../../graphs/writing/describe-draft'
import { CITES_NOTHING, RULES } from '../../graphs/writing/rules'
import { estimateTokens } from '../../models/tokens'
import { dossierOf, fitEvidence } from '../../steps/writing'
import type { Excerpt } from '../../text/evidence'
import { currentDraft, type ArticleState, type ArticleUpdate } from './state'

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
  const task = describeCommission(run, branch, steering)
  const closing = (excerpts: Excerpt[]): string =>
    earlier
      ? `${tag('earlier-draft', describeDraft(earlier, excerpts))}\n${tag('editor-demands', state.demand)}\nRewrite the article to meet the editor's demands.`
      : 'Now write the article from this evidence, citing it like this [E1].'

  const dossier = dossierOf(state.results, earlier?.citations ?? [], run.corpus())
  const room = roomFor(branch, ARTICLE_TOKENS)
  const tokens = Math.min(
    Math.max(3_000, allowance.tokens * PROMPT_SHARE),
    room.input - estimateTokens(closing(dossier)),
  )
  const { excerpts, text } = fitEvidence(dossier, tokens - estimateTokens(SYSTEM + task) - 100)
  const premises = premisesOf(run)
  const messages = conversation(SYSTEM, [task, text, closing(excerpts)].join('\n'))
  const outcome =
    excerpts.length === 0
      ? ({ ok: false, reason: 'no evidence fitted its context or the run’s budget' } as const)
      : await branch.ask({ messages, maxOutputTokens: room.output }, (markdown) =>
          run.showDraft(() => publish(compose(withoutOpenMarker(markdown), excerpts, premises))),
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
  if (!outcome?.ok) return giveUp(outcome?.reason ?? 'there is none', branch.spent())
  const written = compose(outcome.text, excerpts, premises)
  if (publish(written).citations.length === 0) return giveUp(CITES_NOTHING, branch.spent())

  step.done(earlier ? 'Rewrote the article' : 'Wrote a draft')
  const { number, ...update } = await submit({ ...outcome, written, earlier }, { state, run, branch })
  if (number === null) return giveUp(CITES_NOTHING, update.spent)
  return { ...update, steering, demand: '', progress: { ...progress, ...afterDraft(progress, number) } }
}
