// In a prompt, a `<` that could start a tag is written as U+02C2, which looks the same. Unlike `‹`, a quotation mark, it
// has no use of its own before a letter, so it can be turned back wherever a model repeats it.

/** Text that cannot close the tag around it, or open one of ours. */
export function asData(text: string): string {
  return text.replace(/<(?=\/?[a-z])/gi, '\u02C2')
}

/** Reverses `asData` in what a model wrote. */
export function fromData(text: string): string {
  return text.replace(/\u02C2(?=\/?[a-z])/gi, '<')
}
