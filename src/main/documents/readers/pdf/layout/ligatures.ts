/** Common English stems, with `_` where the ligature stands. */
const STEMS: Readonly<Record<string, RegExp>> = {
  ffi: /di_cul|e_c[ai]|su_c|\bo_c[ei]|tra_c|a_(?:n|li|rm)/,
  ff: /di_[eu]|\be_[eo]|\ba_(?:ec|or)|su_er|\bo_(?:er|set|-)/,
  fi: /(?:identi|speci|signi|classi|modi|scienti|veri|simpli)_[ce]|de_n|bene_|con_[dgr]|pro_[lt]|^_(?:rst|nd|nal|eld|gure)/,
  fl: /in_(?:uen|at)|re_e[cx]|con_ict|(?:work|over)_ow|^_(?:ow|exib|uid|oor|ight)/,
}
/** What a ligature turns into when its font has no map to Unicode. */
const STAND_IN = /[!"#$%&↵\uFFFD]/
const SUSPECT = /[A-Za-z]*[!"#$%&↵\uFFFD][a-z-]+/g
/** A code that means whitespace leaves only a gap. */
const LOST_FFI = /\b(?:[Dd]i(?= cult)|(?:[Ee]|[Ss]u|[Cc]oe|[Ii]ne|[Ii]nsu)(?= cien[tc])) /g

/**
 * Learns from a document's words which stray signs stand for ligatures ("di#erent", "identi!ed"), as they do in
 * files that were re-saved by some viewers, and returns the function that puts the letters back.
 */
export function ligatureMenderFor(texts: readonly string[]): (text: string) => string {
  // Far quicker than looking for the words themselves, which most texts lack.
  const likely = texts.filter((text) => /[!"#$%&↵\uFFFD][a-z-]/.test(text))
  const suspects = new Set(likely.flatMap((text) => text.match(SUSPECT) ?? []))
  const ligatures = new Map<string, string>()
  for (const [sign = '', words] of Map.groupBy(suspects, (word) => STAND_IN.exec(word)?.[0])) {
    const votes = Object.entries(STEMS).map(([letters, stems]) => {
      const known = words.filter((word) => stems.test(word.toLowerCase().replace(sign, '_')))
      // A word that only starts with the sign may be a quotation or a tag.
      return { letters, count: known.some((word) => !word.startsWith(sign)) ? known.length : 0 }
    })
    const [best] = votes.sort((a, b) => b.count - a.count)
    if (best && best.count > words.length / 4) ligatures.set(sign, best.letters)
  }
  if (ligatures.size === 0) return (text) => text
  return (text) =>
    text
      .replace(SUSPECT, (word) => word.replace(STAND_IN, (sign) => ligatures.get(sign) ?? sign))
      .replace(LOST_FFI, (start) => `${start.trimEnd()}ffi`)
}
