import { lazy, Suspense, type ReactElement } from 'react'

const Formula = lazy(async () => ({ default: (await import('./body/formula')).Formula }))

/** Most reports have no maths, so what sets it is loaded only for one that does. */
export function Maths({ tex, isDisplayed = false }: { tex: string; isDisplayed?: boolean }): ReactElement {
  return (
    <Suspense fallback={<code>{tex}</code>}>
      <Formula tex={tex} isDisplayed={isDisplayed} />
    </Suspense>
  )
}
