/** The sticky toolbar, with its find bar, covers this much of the top of the column. */
export const TOOLBAR_CLEARANCE = 96

export function scrollerOf(node: Node | null): HTMLElement {
  let parent = node?.parentElement ?? null
  // A wide table scrolls too, but only sideways.
  while (parent && (parent.closest('article') || getComputedStyle(parent).overflowY !== 'auto')) {
    parent = parent.parentElement
  }
  return parent ?? document.documentElement
}

/** Leaves the page alone if the target is in plain sight, and otherwise sets it in the upper part of what is free. */
export function bringIntoView(target: Element | Range): void {
  const element = target instanceof Range ? target.startContainer.parentElement : target
  const scroller = scrollerOf(element)
  const frame = scroller.getBoundingClientRect()
  const dock = element?.closest('article')?.querySelector('[data-dock]')?.getBoundingClientRect().height ?? 0
  const [top, bottom] = [frame.top + TOOLBAR_CLEARANCE / 2, frame.bottom - dock - 32]

  const sideways = element?.closest('[data-wide]')
  if (sideways) {
    const [own, outer] = [target.getBoundingClientRect(), sideways.getBoundingClientRect()]
    if (own.left < outer.left || own.right > outer.right) sideways.scrollLeft += own.left - outer.left - 24
  }
  const place = target.getBoundingClientRect()
  if (place.top >= frame.top + TOOLBAR_CLEARANCE && place.bottom <= bottom) return
  scroller.scrollTop += place.top - top - Math.max(0, (bottom - top - place.height) / 2)
}

/** An editor's sentences have no elements of their own, so it says which one a node is in. */
export const sentenceFinders = new WeakMap<Element, (node: Node) => number>()

/** The index of the sentence that holds `node`, in the order of `sentencesOf`. */
export function sentenceIndexAt(node: unknown): number | null {
  const element = node instanceof Text ? node.parentElement : node
  if (!(element instanceof Element)) return null
  const finder = sentenceFinders.get(element.closest('[data-prose]') ?? element)
  if (finder) return finder(element)
  const holder = element.closest('[data-sentence]')
  return holder && Number(holder.getAttribute('data-sentence'))
}

/** A quotation stands for all of its sentences. */
export function sentenceElement(root: Element | null, index: number): HTMLElement | undefined {
  return sentenceElements(root).findLast((element) => Number(element.dataset['sentence']) <= index)
}

/** The sentence that the reader last clicked in, if it is in sight, or else the first that is. */
export function sentenceInSight(root: Element | null): number {
  const frame = scrollerOf(root).getBoundingClientRect()
  const inSight = sentenceElements(root).filter((element) => {
    const { top } = element.getBoundingClientRect()
    return top >= frame.top + TOOLBAR_CLEARANCE / 2 && top < frame.bottom
  })
  const caret = getSelection()?.anchorNode ?? null
  return sentenceIndexAt(inSight.find((element) => element.contains(caret)) ?? inSight[0]) ?? 0
}

/** So that Tab goes on from here, even where there is nothing to press. */
export function focusInText(element: HTMLElement): void {
  if (element.isContentEditable) {
    element.closest<HTMLElement>('[data-prose]')?.focus({ preventScroll: true })
    return getSelection()?.collapse(element, 0)
  }
  const target = element.querySelector('button') ?? element
  if (target.tabIndex < 0) target.tabIndex = -1
  target.focus({ preventScroll: true })
}

/** Returns a function that puts the block which is now first in sight back where it is, once the text is drawn anew. */
export function holdPlace(root: Element | null): () => void {
  const [index = -1] = blocksInSight(root)
  const top = (): number | undefined => blockElements(root)[index]?.getBoundingClientRect().top
  const was = top()
  return () => {
    const now = top()
    if (was !== undefined && now !== undefined) scrollerOf(root).scrollTop += now - was
  }
}

/** Their indices. */
export function blocksInSight(root: Element | null): number[] {
  const frame = scrollerOf(root).getBoundingClientRect()
  return blockElements(root).flatMap((block, index) => {
    const { top, bottom } = block.getBoundingClientRect()
    return bottom > frame.top && top < frame.bottom ? index : []
  })
}

/** Styles the ranges as `::highlight(name)` without touching the document, until the returned function is called. */
export function highlight(name: string, ranges: Range[], priority: number = 0): () => void {
  const marked = Object.assign(CSS.highlights.get(name) ?? new Highlight(), { priority })
  CSS.highlights.set(name, marked)
  for (const range of ranges) marked.add(range)
  return () => ranges.forEach((range) => marked.delete(range))
}

function blockElements(root: Element | null): Element[] {
  return [...(root?.querySelectorAll('[data-prose] > *') ?? [])]
}

function sentenceElements(root: Element | null): HTMLElement[] {
  return [...(root?.querySelectorAll<HTMLElement>('[data-sentence]') ?? [])]
}
