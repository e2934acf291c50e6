const QUOTED = /[“"][^“”"]*[”"]/g
const DOING =
  '(?:use|follow|adopt|extend|train|test|measure|collect|recruit|propose|present|introduce|survey|review|show|compare|evaluate|appl|analy[sz]e|report|set|ran|run|buil[dt]|cho+se|f(?:i|ou)nd|discuss|describe|focus|argue)'
const WORK =
  '(?:work|study|thesis|dissertation|paper|models?|methods?|approach|results?|findings?|experiments?|data|sample|analysis|system|contributions?)'
const OWN_WORK = new RegExp(
  String.raw`\b(?:I|[Ww]e) (?:\p{Ll}+ly |also |then |first |have )?${DOING}(?:s|e?d|y|ied)?\b|\b(?:[Mm]y|[Oo]ur) (?:own )?${WORK}\b`,
  'u',
)

/** Whether the writer tells of their own work, which is in no source that they cite. */
export function tellsOfOwnWork(sentence: string): boolean {
  return OWN_WORK.test(sentence.replace(QUOTED, ''))
}
