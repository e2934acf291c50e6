import { z } from 'zod'
import { shorten } from '@shared/format/words'
import type { RunContext } from '../../agent/context'
import { askForJson, clip, tag } from '../../agent/prompting'
import { leftInAll } from '../../agent/spend'
import type { ArticleState, ArticleUpdate } from '../../workflows/article/state'
import { routeOf } from './route'

const QUESTION = {
  name: 'handoff',
  system: `You explain a handoff in a team that writes an article. The next step is decided. Say in one plain sentence, in \
the language of the topic, why it comes now and what it should achieve for this article.

Reply in JSON: {"why": "…"}`,
  schema: z.object({ why: z.string() }),
  wantedOutput: 600,
}

/** An explanation is the first thing to go under a tight cap. */
const CAP_SHARE = 0.5

/** Code picks who works next. The model only puts the reason into words, and can change nothing. */
export async function handOff(state: ArticleState, run: RunContext): Promise<ArticleUpdate> {
  const { to, why: reason } = routeOf(state.progress)
  const number = state.handoffs.length + 1
  const allowance = leftInAll(run.limits, state)
  const branch = run.branch(`handoff/${number}`, {
    agent: 'orchestrator',
    allowance,
    capShare: CAP_SHARE,
    isDispensable: true,
  })
  const situation = [
    tag('topic', clip(run.input.question, 150)),
    tag('next', to),
    tag('reason', reason),
    ...(state.progress.verdict === null ? [] : [tag('editor-said', clip(state.demand, 150))]),
  ]
  const answer = to === 'finish' ? null : await askForJson(branch, QUESTION, situation.join('\n'))
  const handoff = { to, why: (answer?.ok && shorten(answer.value.why, 300)) || reason }
  run.announce({ type: 'handoff', number, handoff })
  return { handoffs: [handoff], spent: branch.spent() }
}
