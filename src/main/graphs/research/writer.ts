import type { Draft } from '@shared/report'
import { countOf, shorten } from '@shared/words'
import { composeDraft } from '../../evidence/compose'
import { aliasOf, type Excerpt } from '../../evidence/evidence'
import { estimateTokens, takeWithin } from '../../models/tokens'
import type { Branch, RunContext } from '../context'
import { allowances, SOURCES_ARE_DATA } from '../prompting'
import { coverageOf, notesOnCoverage } from './coverage'
import { excerptsOf, renderExcerpt } from './excerpts'
import { nothingFoundDraft, quotesOnlyDraft } from './quotes-only'
import { describeBrief } from './request'
import type { ResearchState, ResearchUpdate } from './state'

const SYSTEM = `You write a research report from a brief and the evidence that an analyst found in the user's files.

- Open with "# " and a short title. Then answer the goal directly, before any background.
- Fit the length to the question: a few sentences for a fact, sections under "## " for a broad brief, a table where \
things are compared. Write in the language of the goal; quotations stay in their own.
- Use only the evidence. End each sentence that states a fact with its evidence, like this [E2] or this [E2][E5]. The \
reader will open each <quote> to check you; the text around it is only there to help you understand it.
- Copy figures and names exactly. Where sources disagree, give both. Say plainly what the evidence leaves unanswered.
- Write Markdown, with no links, no HTML and no list of sources: that is added for you.

${SOURCES_ARE_DATA}`

interface Writing {
  /** Null where the evidence has to stand by itself. */
  written: { draft: Draft; model: string } | null
  shortfalls: string[]
}

export async function writeReport(state: ResearchState, run: RunContext): Promise<ResearchUpdate> {
  const corpus = run.corpus()
  const excerpts = excerptsOf(state.evidence, corpus)
  const title = shorten(state.brief.goal, 160)
  const branch = run.branch('writer')
  const step = branch.step('write', 'writer', run.hasModel ? 'Writing the report' : 'Arranging the quotes')

  const { written, shortfalls }: Writing =
    excerpts.length === 0 ? { written: null, shortfalls: [] } : await askWriter(state, excerpts, title, run, branch)
  const draft =
    written?.draft ??
    (excerpts.length === 0
      ? nothingFoundDraft(title, corpus, run.hasModel)
      : quotesOnlyDraft(title, state.brief, excerpts))

  const cited = draft.citations.length
  step.done(
    written || cited === 0 ? 'Wrote the report' : 'Arranged the quotes',
    cited === 0 ? 'Nothing to cite' : countOf(cited, 'citation'),
  )
  run.deliver({
    ...draft,
    writtenBy: written?.model ?? null,
    notes: [...state.shortfalls, ...shortfalls, ...notesOnCoverage(corpus.sources)],
    coverage: coverageOf(corpus.sources, draft.citations),
  })
  return { shortfalls }
}

async function askWriter(
  { brief }: ResearchState,
  all: Excerpt[],
  title: string,
  run: RunContext,
  branch: Branch,
): Promise<Writing> {
  const allowance = allowances(run, 6_000)
  const task = `Today is ${run.input.date}.\n${describeBrief(brief, run)}`
  const room = allowance.input - estimateTokens(SYSTEM + task) - 50
  const excerpts = takeWithin(all, room, (excerpt) => renderExcerpt(excerpt, aliasOf(all.length)))
  const evidence = excerpts.map((excerpt, index) => renderExcerpt(excerpt, aliasOf(index)))

  const outcome = await branch.ask(
    {
      messages: [
        { role: 'system', text: SYSTEM },
        { role: 'user', text: [task, ...evidence].join('\n') },
      ],
      maxOutputTokens: allowance.output,
    },
    // An alias or tag that has only half arrived would flash by as text.
    (text) => run.showDraft(() => composeDraft(text.replace(/[[<][^\]>\n]{0,20}$/, ''), excerpts, '')),
  )
  if (outcome === null) return { written: null, shortfalls: [] }
  const draft = outcome.ok ? composeDraft(outcome.text, excerpts, title) : null
  if (!outcome.ok || !draft?.citations.length) {
    const reason = outcome.ok ? 'its draft cited none of the evidence' : outcome.reason
    return {
      written: null,
      shortfalls: [`The evidence is shown as quotes, because the model could not write it up: ${reason}.`],
    }
  }
  const leftOut = all.length - excerpts.length
  const shortfalls = [
    leftOut > 0 &&
      `${countOf(leftOut, 'passage')} of evidence did not fit the model’s context, so the writer saw the rest.`,
    outcome.truncated && 'The model reached its output limit, so the report ends early.',
  ]
  return { written: { draft, model: outcome.model }, shortfalls: shortfalls.filter((note) => note !== false) }
}
