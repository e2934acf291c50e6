import { conversation, roomFor, tag } from '../../../agent/prompting'
import { estimateTokens } from '../../../models/tokens'
import { fitEvidence } from '../../../steps/writing'
import type { Excerpt } from '../../../text/evidence'
import { BEGIN, REVISE, WHOLE_REPORT } from '../../../workflows/research/writer/prompts'
import { describeDraft } from '../../writing/describe-draft'
import { describeCritique, type Commission, type Writing } from './commission'

const REPORT_TOKENS = 8_000

/** Writes, or revises, the report in one call. */
export async function writeWhole({
  branch,
  task,
  dossier,
  revising,
  promptTokens,
  preview,
}: Commission): Promise<Writing> {
  const room = roomFor(branch, REPORT_TOKENS)
  const revisionOver = (excerpts: Excerpt[]): string =>
    revising
      ? [
          tag('earlier-draft', describeDraft(revising.earlier, excerpts)),
          describeCritique(revising.critique),
          REVISE,
        ].join('\n')
      : BEGIN
  const used = estimateTokens(WHOLE_REPORT + task) + 100
  const { excerpts, text } = fitEvidence(
    dossier,
    Math.min(promptTokens, room.input - estimateTokens(revisionOver(dossier))) - used,
  )
  if (excerpts.length === 0) return { ok: false, problem: 'no evidence fitted its context or the run’s budget' }

  const messages = conversation(WHOLE_REPORT, [task, text, revisionOver(excerpts)].join('\n').trim())
  const outcome = await branch.ask({ messages, maxOutputTokens: room.output }, (markdown) =>
    preview(markdown, excerpts),
  )
  if (!outcome?.ok) return { ok: false, problem: outcome?.reason ?? null }
  return { ok: true, markdown: outcome.text, model: outcome.model, excerpts, truncated: outcome.truncated }
}
