// Pages that stand in for the content: checks for robots, logins, consent dialogs and empty shells.
import { failure, type DraftBlock } from '../../reader'
import type { ParseFailure } from '../../types'
import { consentDialogsIn } from './main-text'

/** A page with more main text than this has something to say, whatever else it asks for. */
const LONGEST_INTERSTITIAL = 2500
const LONGEST_DOUBTED = 1000
/** Text beside an interstitial's own sentences that is enough to be worth reading. */
const SHORTEST_CONTENT = 300
/** All that a shell shows is its name, or "Loading…". */
const LONGEST_SHELL = 30
const ROBOT_CHECK = 'The page is a check for robots, not the content.'
const NEEDS_SCRIPTS = 'The page is empty until its scripts run, and Footnote runs none.'
const SAVE_IT = 'Open it in a browser, save it, and add the file.'

const FASTLY_ASSET = '[src*="/_fs-ch-"], [href*="/_fs-ch-"]'
const ANUBIS_SCRIPT = 'script#anubis_challenge, script#anubis_version, script[src*="/.within.website/x/cmd/anubis/"]'

/** What the markup shows, noted before scripts and forms are dropped. */
interface MarkupHints {
  hasScript: boolean
  hasPassword: boolean
  hasChallenge: boolean
  hasConsentDialog: boolean
  /** A known service serves this page in place of the site's, whatever its words or language. */
  isChallenge: boolean
}

interface Interstitial {
  cause: ParseFailure['cause']
  reason: string
  /** Matches sentences that address the visitor, not ones about the subject. */
  wording: RegExp
  title?: RegExp
  hint?: keyof MarkupHints
}

const INTERSTITIALS: readonly Interstitial[] = [
  {
    cause: 'locked',
    reason: ROBOT_CHECK,
    wording:
      /(?:verify|verifying|confirm|prove|make sure)(?: that)? you(?: are|'re) (?:not )?(?:a )?(?:human|robot|bot)|are you a (?:human|robot)|checking (?:your browser|if the site connection)|security of your connection|unusual (?:traffic|activity) from your|complete the (?:security check|captcha)|you have been blocked|you don't have permission to access|press (?:&|and) hold to|\bray id\b|enable javascript and cookies/i,
    title:
      /^(?:just a moment|attention required|access denied|are you a robot|pardon our interruption|robot check)\W*(?:cloudflare)?$/i,
    hint: 'hasChallenge',
  },
  {
    cause: 'locked',
    reason: 'The page asks for a login or a subscription before it shows its content.',
    wording:
      /(?:^|please |must |need to |have to |or )(?:(?:sign|log) ?(?:in|up)|subscribe|register|create (?:an|a free|your) account)\b.{0,40}\bto (?:continue|read|view|see|access|keep|unlock|your account)|please (?:sign|log) ?in|you (?:must|need to) be (?:logged|signed) in|already (?:a (?:subscriber|member)|have an account)|forgot (?:your )?password|this (?:article|content|story|page) is .{0,30}(?:subscribers|members)|melden sie sich an|connectez-vous pour|inicia sesión para/i,
    title: /^(?:(?:sign|log) ?(?:in|on)|login required|anmelden|connexion|iniciar sesión)(?:$| to | [|–—·-] )/i,
    hint: 'hasPassword',
  },
  {
    cause: 'locked',
    reason: 'The page asks for consent to cookies before it shows its content.',
    wording:
      /\b(?:we|our partners|this (?:web)?site)\b.{0,40}\buses? .{0,20}cookies|(?:^|please |you |to )(?:accept|reject|allow|enable|manage) (?:all |the |our |your )?cookies|\b(?:accept|reject) all\W*(?:$|accept|reject|manage|more)|["“'](?:accept|reject) all|we value your privacy|your (?:browser|cookie).{0,30}(?:cookies|preferences|settings)|wir verwenden cookies|nous utilisons des cookies|utilizamos cookies/i,
    title: /^(?:before you continue|cookie consent|cookies? (?:required|absent|disabled))\b/i,
    hint: 'hasConsentDialog',
  },
  {
    cause: 'no-text',
    reason: NEEDS_SCRIPTS,
    wording:
      /(?:^|please |need to |must )(?:enable|turn on|activate) (?:javascript|js)\b|javascript (?:is|must be|seems to be) (?:required|disabled|enabled|not (?:enabled|available))|(?:this|our) (?:\w+ )?(?:site|page|app\w*|website) (?:requires|needs) javascript|without javascript enabled|^loading\b.{0,20}(?:\.\.\.|…)|^please wait\b/i,
  },
  {
    cause: 'empty',
    reason: 'The page only says that it was not found.',
    wording:
      /(?:page|article) (?:you(?: are|'re| were)? (?:looking for|requested) )(?:could not|couldn't|cannot|can't|does not|doesn't|was not|is not|no longer)/i,
    title: /^(?:(?:error )?404\W*)?(?:(?:page )?not found|404)(?:$| [|–—·-] )/i,
  },
]

export function hintsOf(page: Document): MarkupHints {
  const has = (selector: string): boolean => page.querySelector(selector) !== null
  // A site's real pages load Fastly's scripts too, and an article about Anubis may show its pictures.
  const isFastly = page.querySelector('title')?.textContent.trim() === 'Client Challenge' && has(FASTLY_ASSET)
  return {
    isChallenge: isFastly || has(ANUBIS_SCRIPT),
    hasScript: has('script:not([type="application/ld+json"])'),
    hasConsentDialog: consentDialogsIn(page).length > 0,
    hasPassword: has('input[type="password"]'),
    hasChallenge: has('#challenge-form, #challenge-running, #px-captcha, [src*="captcha-delivery.com"]'),
  }
}

/** Why a page is not to be cited, if all that it holds is a demand or a placeholder. */
export function interstitialIn(
  title: string | null,
  blocks: readonly DraftBlock[],
  hints: MarkupHints,
): ParseFailure | null {
  if (hints.isChallenge) return failure('locked', `${ROBOT_CHECK} ${SAVE_IT}`)
  if (lengthOf(blocks.map(({ text }) => text)) > LONGEST_INTERSTITIAL) return null
  const sentences = blocks.flatMap(({ text }) => text.replaceAll('’', "'").split(/(?<=[.!?])\s+/))
  const rest = sentences.filter((sentence) => !INTERSTITIALS.some(({ wording }) => wording.test(sentence)))
  const statements = rest.filter((sentence) => !/\b(?:you|your|we|our|us)\b|cookie/i.test(sentence))
  // Labels of buttons and fields are not statements, and an interstitial's filler speaks to the visitor.
  const content = lengthOf(statements.filter((sentence) => sentence.length > 60 || /^.{25,}[.。]$|\d/.test(sentence)))
  const interstitial = INTERSTITIALS.find(({ wording, title: heading, hint }) => {
    const addressed = lengthOf(sentences.filter((sentence) => wording.test(sentence)))
    const evidence = [addressed > 0, heading?.test(title ?? ''), hint && hints[hint]].filter(Boolean).length
    if (evidence === 0 || content >= SHORTEST_CONTENT) return false
    return evidence > 1 || content < Math.max(addressed, LONGEST_SHELL)
  })
  if (interstitial)
    return failure(
      interstitial.cause,
      interstitial.cause === 'empty' ? interstitial.reason : `${interstitial.reason} ${SAVE_IT}`,
    )
  const isShell = hints.hasScript && content === 0 && lengthOf(sentences) < LONGEST_SHELL
  return isShell ? failure('no-text', `${NEEDS_SCRIPTS} ${SAVE_IT}`) : null
}

/** A warning for a page that is built like an interstitial, in words that `interstitialIn` does not know. */
export function interstitialWarning(
  blocks: readonly DraftBlock[],
  { hasPassword, hasChallenge }: MarkupHints,
): string | undefined {
  return (hasPassword || hasChallenge) && lengthOf(blocks.map(({ text }) => text)) < LONGEST_DOUBTED
    ? `The page is short and has a login or a check for robots, so it may not show its content. ${SAVE_IT}`
    : undefined
}

function lengthOf(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0)
}
