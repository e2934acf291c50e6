import type { CallName, Handlers, Input } from '@shared/contract/ipc'

/** Loads at the first use, and only then. */
export function once<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loading: Promise<Value> | undefined
  return () => (loading ??= load())
}

/** Handlers whose code is slow to load, and which the window does not need in order to open. */
export function onDemand<Names extends CallName>(
  names: Names[],
  load: () => Promise<Handlers<NoInfer<Names>>>,
): Handlers<Names> {
  const loaded = once(load)
  const handlerOf = (name: Names) => async (input: Input<Names>) => (await loaded())[name](input)
  // The compiler cannot see that the keys are exactly `names`.
  return Object.fromEntries(names.map((name) => [name, handlerOf(name)])) as unknown as Handlers<Names>
}
