import { z } from 'zod'
import type { Brief } from '@shared/prompts'
import { countOf, shorten } from '@shared/words'
import type { Corpus } from '../../../library/corpus'
import { asksForOverview } from '../../../library/terms'
import { estimateInputTokens, takeWithin } from '../../../models/tokens'
import type { StoredPassage } from '../../../store/passages'
import type { Branch, RunContext } from '../../context'
import { allowances, asData, SOURCES_ARE_DATA } from '../../prompting'
import { defineTool, runToolLoop, type Tool } from '../../tool-loop'
import { describeBrief, topicsOf } from '../request'
import type { ResearchState, ResearchUpdate } from '../state'
import { Desk } from './desk'
import { folderTools } from './folder-tools'
import { keywordEvidence } from './keyword-evidence'
import { describeHits, openTool, searchPassages, searchTool } from './reading-tools'

const MAX_TURNS = 8
const OPENING_TOKENS = 6_000

const SYSTEM = `You are a document analyst. Find the evidence in the user's files that a writer needs to meet the brief.

Passages come with numbered sentences: <s12> opens sentence 12. Call record_evidence with the numbers of those that \
matter. The writer sees only what you record, so:
- Record the sentences that state a fact, with a neighbour where it is needed to understand them.
- Cover every part of the brief, and record both sides where sources disagree.
- Leave out what merely shares words with the brief. If nothing is relevant, call record_evidence with no findings.

The best keyword matches are below. Where they fall short, search in other words, or open a file. You may call several \
tools at once, and have ${MAX_TURNS} turns. When you are done, say so in a few words. ${SOURCES_ARE_DATA}`

export async function analyse({ brief }: ResearchState, run: RunContext): Promise<ResearchUpdate> {
  const corpus = run.corpus()
  const branch = run.branch('analyst')
  if (corpus.snapshotIds.length === 0) return {}
  if (!run.hasModel) return { evidence: await keywordEvidence(brief, corpus, branch) }

  const step = branch.step('analyse', 'analyst', 'Looking for evidence')
  const desk = new Desk(corpus)
  const recorder = recordTool(branch, desk)
  const tools = [
    searchTool(branch, corpus, desk),
    openTool(branch, corpus, desk),
    ...(run.input.folder === null ? [] : folderTools(run.input.folder, run, branch)),
    recorder.tool,
  ]
  const allowance = allowances(run, 2_000)
  const task = `${describeBrief(brief, run)}\n${describeFiles(corpus, allowance.input / 16)}`
  const used = estimateInputTokens({
    messages: [{ role: 'user', text: SYSTEM + task }],
    tools: tools.map(({ spec }) => spec),
  })
  const opening = desk.show(
    await firstPassages(brief, corpus, branch),
    Math.min(OPENING_TOKENS, (allowance.input - used) / 2),
  )
  const user = `${task}\n${opening.text || 'No passage has the words of the brief.'}`
  const problem = await runToolLoop(branch, { system: SYSTEM, user, tools, maxTurns: MAX_TURNS, allowance })

  if (desk.evidence.length > 0 || recorder.foundNothing()) {
    step.done(
      'Looked for evidence',
      desk.evidence.length === 0 ? 'Nothing relevant' : `Kept ${countOf(desk.evidence.length, 'passage')}`,
    )
    return { evidence: desk.evidence, shortfalls: problem === null ? [] : [`The analyst stopped early: ${problem}.`] }
  }
  const reason = problem ?? 'it recorded no evidence'
  step.failed('Using keyword matches as the evidence', `The model could not choose passages: ${reason}.`)
  return {
    evidence: await keywordEvidence(brief, corpus, branch),
    shortfalls: [`The evidence was chosen by keywords, because the model could not choose it: ${reason}.`],
  }
}

function recordTool(branch: Branch, desk: Desk): { tool: Tool; foundNothing(): boolean } {
  let foundNothing = false
  const tool = defineTool({
    name: 'record_evidence',
    description:
      'Keeps sentences for the writer. A finding is one fact: its sentence numbers, and a few words on what it shows.',
    schema: z.object({ findings: z.array(z.object({ sentences: z.array(z.int()), note: z.string() })) }),
    concludes: true,
    run({ findings }, { id }) {
      foundNothing = findings.length === 0
      const before = desk.evidence.length
      const unknown = findings.flatMap(({ sentences, note }) => desk.record(sentences, shorten(note, 160)))
      const added = desk.evidence.length - before
      if (added > 0)
        branch.step(id, 'analyst', 'Recording evidence').done(`Recorded ${countOf(added, 'passage')} as evidence`)
      return `Recorded.${unknown.length === 0 ? '' : ` You have not been shown sentences ${unknown.slice(0, 20).join(', ')}.`}`
    },
  })
  return { tool, foundNothing: () => foundNothing }
}

/** Each topic's best passage, then each one's second best, and so on, so that a cut costs every topic alike. */
async function firstPassages(brief: Brief, corpus: Corpus, branch: Branch): Promise<StoredPassage[]> {
  const step = branch.step('first', 'analyst', 'Searching for the brief’s words')
  const lists: StoredPassage[][] = []
  if (asksForOverview(brief.goal)) lists.push(...corpus.snapshotIds.map((id) => corpus.passagesOf(id).slice(0, 3)))
  for (const topic of topicsOf(brief)) lists.push(await searchPassages(branch, corpus, topic))
  const ranked = lists
    .flatMap((list) => list.map((passage, rank) => ({ passage, rank })))
    .toSorted((a, b) => a.rank - b.rank)
  const passages = [
    ...new Map(ranked.map(({ passage }) => [`${passage.snapshotId} ${passage.start}`, passage])).values(),
  ]
  step.done('Searched for the brief’s words', describeHits(passages))
  return passages
}

function describeFiles(corpus: Corpus, tokens: number): string {
  const all = corpus.sources.filter(({ state }) => state === 'read').map(({ name }) => name)
  const names = takeWithin(all, tokens, (name) => name)
  return `<files count="${all.length}">\n${asData(names.join('\n'))}${names.length < all.length ? '\n…' : ''}\n</files>`
}
