import { z } from 'zod'
import { shorten } from '@shared/format/words'
import { inReadingOrder } from '../../../agent/evidence-prompt'
import { askForJson, clip, conversation, roomFor, roomInQuestion, tag } from '../../../agent/prompting'
import type { ChatOutcome } from '../../../models/chat'
import { estimateTokens } from '../../../models/tokens'
import { fitEvidence, type Writing } from '../../../steps/writing'
import { aliasOf, type Excerpt } from '../../../text/evidence'
import { closestTo } from '../../../text/terms'
import { describeCritique, FRAME, OUTLINE, SECTION, writeWhole, type ReportJob } from './prompts'

const MOST_SECTIONS = 8
const PART_TOKENS = 4_000
/** With less evidence than this, one call writes a better report than several. */
const FEWEST_EXCERPTS = 8

const outlineSchema = z.object({
  sections: z.array(z.object({ heading: z.string(), purpose: z.string(), evidence: z.array(z.string()) })),
})
const QUESTION = { name: 'outline', system: OUTLINE, schema: outlineSchema, wantedOutput: 3_000 }

interface Section {
  heading: string
  purpose: string
  excerpts: Excerpt[]
}

/** Outlines the report, writes its sections at once, then writes the summary and the conclusions around them. */
export async function writeBySection(job: ReportJob): Promise<Writing> {
  const { branch, revising, preview } = job
  const excerpts = inReadingOrder(job.rankedEvidence)
  const task = [job.task, ...(revising ? [describeCritique(revising.critique)] : [])].join('\n')
  const sections = excerpts.length < FEWEST_EXCERPTS ? [] : await outline(job, task, excerpts)
  if (sections.length < 2) return writeWhole(job)

  const bodies = sections.map(() => '')
  const assemble = (frame: string): string => {
    const body = sections
      .map(({ heading }, index) => `## ${heading}\n\n${demoted(bodies[index] ?? '', heading)}`)
      .join('\n\n')
    const [opening, ...closing] = frame.split(/^-{3,}[ \t]*$/m)
    return [opening, body, ...closing].join('\n\n')
  }
  const ask = (
    system: string,
    user: (tokens: number) => string,
    onText: (text: string) => void,
  ): Promise<ChatOutcome | null> => {
    const room = roomFor(branch, PART_TOKENS)
    const tokens = Math.min(room.input, job.promptTokens) - estimateTokens(system + task) - 30
    return branch.ask(
      { messages: conversation(system, `${task}\n${user(tokens)}`), maxOutputTokens: room.output },
      onText,
    )
  }

  const plan = tag('outline', sections.map(({ heading, purpose }) => `${heading}: ${purpose}`).join('\n'))
  const written = await Promise.all(
    sections.map(async (section, index) => {
      const own = `${plan}\n${tag('your-section', section.heading)}`
      const prompt = (tokens: number): string =>
        `${own}\n${fitEvidence(section.excerpts, tokens - estimateTokens(own), { among: excerpts }).text}`
      const outcome = await ask(SECTION, prompt, (text) => {
        bodies[index] = text
        preview(assemble(''), excerpts)
      })
      bodies[index] = outcome?.ok ? outcome.text : ''
      return outcome
    }),
  )
  const digest = (tokens: number): string =>
    sections
      .map(({ heading }, index) =>
        tag('section', `${heading}\n${clip(bodies[index] ?? '', tokens / sections.length - 30)}`),
      )
      .join('\n')
  const frame = await ask(FRAME, digest, (text) => preview(assemble(text), excerpts))

  const replies = [...written, frame].filter((outcome) => outcome?.ok === true)
  const [first] = replies
  if (!first || !frame?.ok) return writeWhole(job)
  const truncated = replies.length <= sections.length || replies.some((reply) => reply.truncated)
  return { ok: true, markdown: assemble(frame.text), model: first.model, excerpts, truncated }
}

/** Each piece of evidence gets one home: the first section that claims it or, if the outline never saw it, the closest. */
async function outline(
  { branch, rankedEvidence, promptTokens }: ReportJob,
  task: string,
  excerpts: Excerpt[],
): Promise<Section[]> {
  const room = Math.min(promptTokens, roomInQuestion(branch, QUESTION)) - estimateTokens(task) - 5
  const evidence = fitEvidence(rankedEvidence, room, { among: excerpts, quotesAlone: true })
  const answer = await askForJson(branch, QUESTION, `${task}\n${evidence.text}`)
  const planned = (answer.ok ? answer.value.sections : []).slice(0, MOST_SECTIONS)
  const homes = excerpts.map((excerpt, index) =>
    evidence.excerpts.includes(excerpt)
      ? planned.find((section) =>
          section.evidence.some((alias) => alias.toUpperCase().match(/E\d+/)?.[0] === aliasOf(index)),
        )
      : closestTo(excerpt.quote, planned, 1, ({ heading, purpose }) => `${heading} ${purpose}`)[0],
  )
  return planned
    .map((section) => ({
      heading: shorten(section.heading.replace(/^#+/, ''), 120),
      purpose: shorten(section.purpose, 300),
      excerpts: excerpts.filter((_, index) => homes[index] === section),
    }))
    .filter((section) => section.excerpts.length > 0)
}

/** A section's writer may repeat its heading, or use a level that is not its own. */
function demoted(body: string, heading: string): string {
  const [first = '', ...rest] = body.split('\n')
  return (first.replace(/^#+/, '').trim() === heading ? rest.join('\n') : body).replace(/^#{1,2} /gm, '### ')
}
