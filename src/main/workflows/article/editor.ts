import { fromData } from '@shared/format/escaping'
import { shorten } from '@shared/format/words'
import { sentencesOf } from '@shared/report/reading'
import type { Draft } from '@shared/report/schema'
import type { RunContext } from '../../agent/context'
import { excerptsCitedIn } from '../../agent/evidence-prompt'
import { readInbox } from '../../agent/graph'
import { conversation, roomFor, SOURCES_ARE_DATA, tag } from '../../agent/prompting'
import { leftInAll } from '../../agent/spend'
import { compose } from '../../claims/draft/compose'
import { publish } from '../../claims/draft/manuscript'
import { estimateTokens } from '../../models/tokens'
import { describeDraft } from '../../steps/writing'
import { currentDraft, type ArticleState, type ArticleUpdate } from './state'
import { ARTICLE_TOKENS, describeArticleTask, premisesOf, submit } from './writer'

/** An edit that keeps less than this share of the draft's citations has lost them, not tightened the text. */
const CITATIONS_KEPT = 0.6
const CAP_SHARE = 0.85

const SYSTEM = `You edit an article for its audience, tone and length. Tighten it: cut padding and repetition, and mend \
what is unclear. Add no fact. Each marker such as [E2], [A] or [= 4 - 3] stays at the end of the sentence that it belongs \
to. Braces mark a sentence that failed its check: soften it or cut it, and leave the braces out. Ask for a rewrite only \
for what editing cannot mend, such as the wrong angle or structure. ${SOURCES_ARE_DATA}

Reply in this form:
VERDICT: approve or rewrite
NOTE: one or two sentences on what you changed, or on what the writer must change
# The headline, then the whole edited article`

export async function edit(state: ArticleState, run: RunContext): Promise<ArticleUpdate> {
  const { progress } = state
  const draft = currentDraft(state, run)
  if (!draft) throw new Error('The editor was called before there was a draft.')
  const allowance = leftInAll(run.limits, state)
  const branch = run.branch(`editor/${progress.draft}`, {
    agent: 'editor',
    allowance,
    capShare: CAP_SHARE,
    isDispensable: true,
  })
  const step = branch.step('edit', 'Editing the draft')
  const excerpts = excerptsCitedIn(draft, run.corpus())
  const { steering } = await readInbox(run, branch)
  const prompt = `${describeArticleTask(run, branch, steering)}\n${tag('article', describeDraft(draft, excerpts))}`
  const room = roomFor(branch, ARTICLE_TOKENS)
  const outcome =
    estimateTokens(SYSTEM + prompt) > room.input
      ? ({ ok: false, reason: 'the article did not fit its context or the run’s budget' } as const)
      : await branch.ask({ messages: conversation(SYSTEM, prompt), maxOutputTokens: room.output })
  if (!outcome?.ok) {
    const problem = outcome?.reason ?? 'there is no model'
    step.failed('Could not edit the draft', `The model failed: ${problem}.`)
    const shortfalls = [`The article was not edited: ${problem}.`]
    return { progress: { ...progress, verdict: 'approve' }, shortfalls, spent: branch.spent() }
  }

  const { verdict, note, text } = readEdit(outcome.text)
  const written = compose(text, excerpts, premisesOf(run))
  const isSound = !outcome.truncated && keepsCitations(publish(written), draft)
  const remark =
    isSound || text === '' ? note : `${note} Its edit lost citations or was cut off, so the draft stays as it was.`
  step.done(verdict === 'rewrite' ? 'Asked for a rewrite' : 'Approved the article', remark.trim() || null)
  if (!isSound) return { demand: note, progress: { ...progress, verdict }, spent: branch.spent() }
  const { number, ...update } = await submit({ ...outcome, written, earlier: draft }, { state, run, branch })
  return { ...update, steering, demand: note, progress: { ...progress, verdict, edit: number ?? progress.edit } }
}

/** A reply with no verdict is an approval. */
function readEdit(reply: string): { verdict: 'approve' | 'rewrite'; note: string; text: string } {
  const field = (name: string): RegExp => new RegExp(String.raw`^[ *_]*${name}[ *_]*:[ *_]*(.*)$`, 'im')
  return {
    verdict: /^rewrite/i.test(field('verdict').exec(reply)?.[1] ?? '') ? 'rewrite' : 'approve',
    note: shorten(fromData(field('note').exec(reply)?.[1] ?? ''), 600),
    text: reply.replace(field('verdict'), '').replace(field('note'), '').trim(),
  }
}

function keepsCitations(edited: Draft, draft: Draft): boolean {
  const uncited = ({ blocks }: Draft): number =>
    sentencesOf(blocks).filter(({ verdict }) => verdict === 'uncited').length
  // A short joining sentence often has no marker, and the checker will say whether it needs one.
  const allowed = uncited(draft) + sentencesOf(draft.blocks).length / 4
  return edited.citations.length >= draft.citations.length * CITATIONS_KEPT && uncited(edited) <= allowed
}
