import type { StoredPassage } from '../../store/library/passages'
import { sliceOf } from '../../text/evidence'

const COUNT = String.raw`(?<![\w.,–-])\d[\d,]*(?:\.\d+ million)?`
const SAMPLED =
  'participants|patients|subjects|respondents|volunteers|individuals|adults|children|infants|women|men|students|' +
  'interviewees|households|cases|controls|mice|rats'

/** Things that are often asked of every document, and that documents state without naming them. Surest first. */
const CUES: { asked: RegExp; stated: RegExp[] }[] = [
  {
    asked: new RegExp(
      String.raw`\bsample size|\bsize of the sample|\b(?:how many|number of) (?:people|${SAMPLED})\b`,
      'i',
    ),
    stated: [
      new RegExp(String.raw`\bsample (?:size (?:was |is |of )|of )(?:n ?= ?)?${COUNT}`, 'i'),
      new RegExp(
        String.raw`\b(?:total of|enrolled|recruited|randomi[sz]ed|surveyed) ${COUNT} (?:[\p{L}-]+ ){0,3}(?:people|${SAMPLED})\b`,
        'iu',
      ),
      new RegExp(String.raw`\bn ?= ?${COUNT} (?:people|${SAMPLED})\b|\b(?:people|${SAMPLED}) \(n ?= ?\d`, 'i'),
      new RegExp(String.raw`${COUNT} (?:(?!of|in|and|the|for|to)[a-z-]+ ){0,2}(?:${SAMPLED})\b`),
      /\([nN] ?= ?\d[\d,]+[);,]/,
    ],
  },
  {
    asked: /\b(?:main|key|principal|primary) (?:findings?|results?|effects?|conclusions?)\b|^conclusions?\W*$/i,
    stated: [
      /\b(?:we conclude|in conclusion)\b/i,
      /^(?:CONCLUSIONS?|INTERPRETATION)\b/,
      /\b(?:we|our (?:results|findings|experiments)|(?:the|these) (?:results|findings)) (?:show|found|find|demonstrate|suggest|indicate)(?:e?d)? that\b/i,
    ],
  },
  {
    asked:
      /\b(?:methods?|methodology|study design|study type|approach)\W*$|^(?:what|which) (?:methods?|methodology)\b|^design\W*$/i,
    stated: [
      /\b(?:we (?:conducted|performed|carried out|ran)|this (?:was|is)) an? [^.]{0,80}\b(?:trial|study|survey|analysis|review|experiment)\b/i,
      /\b(?:randomi[sz]ed,? (?:[\w-]+,? ){0,4}trial|(?:cohort|case-control|cross-sectional) study)\b/i,
      /(?:^|, )we (?:propose|present|introduce|develop(?:ed)?) an? /i,
      /^(?:in this (?:paper|work|study)|here),? we (?:used?|appl(?:y|ied)|propose|present|introduce) /i,
      /^(?:METHODS?|DESIGN)\b/,
      /\bour (?:\w+ )?(?:method|approach|solution|framework|system) (?:is|uses|consists of|combines)\b/i,
      /^(?:this|the present) (?:paper|study|work|article) (?:presents|proposes|introduces|uses|examines|investigates) /i,
    ],
  },
  {
    asked: /\blimitations?\b/i,
    stated: [/\blimitations? of (?:this|our|the present) |\b(?:this|our) \w+ has (?:\w+ ){0,2}limitations?\b/i],
  },
  {
    asked: /\bdata ?sets?\b/i,
    stated: [
      /\b(?:we (?:use|used|train|trained|evaluate|evaluated)|(?:trained|evaluated) on)\b[^.]{0,80}\bdata ?sets?\b/i,
    ],
  },
  {
    asked: /\bfund(?:ing|ed|ers?)\b/i,
    stated: [
      /\b(?:work|study|research|project|trial) (?:was|is|has been) (?:\w+ ){0,2}(?:funded|supported|financed) (?:in part )?by\b/i,
    ],
  },
]

/** The sentences that state what the question asks in its usual other words: "n = 212 participants" for a sample size. */
export function statingSentences(
  question: string,
  passages: StoredPassage[],
): { passage: StoredPassage; start: number; end: number }[] {
  const patterns = CUES.flatMap(({ asked, stated }) => (asked.test(question) ? stated : []))
  return patterns.flatMap((pattern) =>
    passages.flatMap((passage) =>
      passage.sentences.flatMap(({ start, end }) =>
        pattern.test(sliceOf(passage, { start, end })) ? { passage, start, end } : [],
      ),
    ),
  )
}
