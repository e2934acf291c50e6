import { z } from 'zod'
import { SEO_LONGEST } from '@shared/article/kind'
import { shorten } from '@shared/format/words'
import { isDoubt, sentencesOf, textOf } from '@shared/report/reading'
import type { Draft } from '@shared/report/schema'
import type { RunContext } from '../../agent/context'
import { askForJson, clip, roomInQuestion, SOURCES_ARE_DATA, tag } from '../../agent/prompting'
import { leftInAll } from '../../agent/spend'
import { quotesOnlyDraft } from '../../extractive/quotes-only'
import { unmatchedFigures } from '../../text/figures/match'
import { termsOf } from '../../text/terms'
import { currentDraft, type ArticleState, type ArticleUpdate } from './state'

const LONGEST = { ...SEO_LONGEST, keyword: 60 }
const MOST_KEYWORDS = 8
const ARTICLE_TOKENS = 2_500

const QUESTION = {
  name: 'seo',
  system: `You prepare an article for search engines, in its own language. Promise nothing that it does not say. \
${SOURCES_ARE_DATA}

Reply in JSON: {"title": "at most ${LONGEST.title} characters", "description": "at most ${LONGEST.description} characters", \
"keywords": ["three to ${MOST_KEYWORDS} phrases that its readers would search for"]}`,
  schema: z.object({ title: z.string(), description: z.string(), keywords: z.array(z.string()) }),
  wantedOutput: 800,
}

export async function optimise(state: ArticleState, run: RunContext): Promise<ArticleUpdate> {
  const written = currentDraft(state, run)
  const draft = written ?? quotesOnlyDraft(state, run.corpus(), run.hasModel)
  const branch = run.branch('seo', { agent: 'seo', allowance: leftInAll(run.limits, state), isDispensable: true })
  const step = branch.step('package', 'Preparing the SEO package')
  const text = soundTextOf(draft)
  const room = Math.min(ARTICLE_TOKENS, roomInQuestion(branch, QUESTION) - 20)
  const answer = written && (await askForJson(branch, QUESTION, tag('article', clip(`${draft.title}\n${text}`, room))))
  const proposed = answer?.ok ? answer.value : null

  // These lines carry no citation, so they may hold no figure that the article has not had checked.
  const orElse = (line: string | undefined, fallback: string): string =>
    line?.trim() && unmatchedFigures(line, [draft.title, text]).length === 0 ? line : fallback
  const title = shorten(orElse(proposed?.title, draft.title), LONGEST.title)
  const keywords = proposed?.keywords.length ? proposed.keywords : termsOf(draft.title).map(({ word }) => word)
  const seo = {
    title,
    description: shorten(orElse(proposed?.description, text || draft.title), LONGEST.description),
    keywords: [...new Set(keywords.map((keyword) => shorten(keyword, LONGEST.keyword).toLowerCase()))]
      .filter(Boolean)
      .slice(0, MOST_KEYWORDS),
    slug: slugOf(title),
  }
  step.done('Prepared the SEO package', proposed ? null : 'Taken from the text itself')
  return { seo, progress: { ...state.progress, hasSeo: true }, spent: branch.spent() }
}

function soundTextOf({ blocks }: Draft): string {
  return sentencesOf(blocks)
    .filter((sentence) => sentence.verdict !== null && !isDoubt(sentence))
    .map(textOf)
    .join(' ')
}

const LONGEST_SLUG = 60
/** Latin letters that no accent can be taken from. */
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', đ: 'd', ð: 'd', ł: 'l', þ: 'th', ı: 'i' }

/** Lower-case words joined by hyphens. Latin letters lose their accents; other scripts stay as they are. */
export function slugOf(title: string): string {
  const words = title
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .normalize('NFC')
    .replace(/[ßæœøđðłþı]/g, (letter) => PLAIN[letter] ?? letter)
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)
  const whole = Array.from(words?.join('-') ?? 'article')
  if (whole.length <= LONGEST_SLUG) return whole.join('')
  const end = whole.lastIndexOf('-', LONGEST_SLUG)
  return whole.slice(0, end > 0 ? end : LONGEST_SLUG).join('')
}
