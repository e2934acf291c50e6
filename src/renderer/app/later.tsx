import { type ComponentType, type ReactElement, useEffect, useState } from 'react'

export type Later<Props> = ComponentType<Props> & { preload: () => Promise<unknown> }

/**
 * A component whose code is not needed for the window to open. Unlike with React's `lazy`, it appears as soon as it
 * has loaded, and in the same frame if it was preloaded.
 */
export function later<Props extends object>(load: () => Promise<ComponentType<Props>>): Later<Props> {
  let loaded: { View: ComponentType<Props> } | { error: unknown } | null = null
  const preload = async (): Promise<typeof loaded> =>
    (loaded ??= await load().then(
      (View) => ({ View }),
      (error: unknown) => ({ error }),
    ))

  function Deferred(props: Props): ReactElement | null {
    const [state, setState] = useState(loaded)
    useEffect(() => void preload().then(setState), [])
    if (state && 'error' in state) throw state.error
    return state && <state.View {...props} />
  }
  return Object.assign(Deferred, { preload })
}
