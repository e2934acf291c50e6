import '@fontsource/stix-two-math/latin-400.css'
import katex from 'katex'
import { type ReactElement, useLayoutEffect, useRef } from 'react'

/** TeX from a model is untrusted: it may not link, load or style anything, nor grow without bound. */
const OPTIONS = { output: 'mathml', trust: false, strict: 'ignore', maxSize: 10, maxExpand: 200 } as const

/** TeX that cannot be set is shown as it was written. */
export function Formula({ tex, isDisplayed }: { tex: string; isDisplayed: boolean }): ReactElement {
  const holder = useRef<HTMLSpanElement>(null)
  useLayoutEffect(() => {
    if (holder.current === null) return
    try {
      katex.render(tex, holder.current, { ...OPTIONS, displayMode: isDisplayed })
    } catch {
      holder.current.replaceChildren(Object.assign(document.createElement('code'), { textContent: tex }))
    }
  }, [tex, isDisplayed])
  return <span ref={holder} />
}
