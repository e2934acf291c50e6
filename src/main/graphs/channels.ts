import { Annotation, type BaseChannel, type OverwriteValue } from '@langchain/langgraph'
import { NO_SPEND, plus, type Spend } from '../agent/spend'

type Channel<Value> = BaseChannel<Value, Value | OverwriteValue<Value>>

export function reduced<Value>(initial: Value, reducer: (current: Value, update: Value) => Value): Channel<Value> {
  return Annotation<Value>({ reducer, default: () => initial })
}

export function latest<Value>(initial: Value): Channel<Value> {
  return reduced(initial, (_, next) => next)
}

export function appended<Item>(): Channel<Item[]> {
  return reduced<Item[]>([], (all, more) => [...all, ...more])
}

/** What the state of every graph has. */
export const OUTCOME: { spent: Channel<Spend>; notes: Channel<string[]>; shortfalls: Channel<string[]> } = {
  spent: reduced(NO_SPEND, plus),
  /** What the reader should know, though nothing failed. */
  notes: appended<string>(),
  /** Whatever failed, or a fallback stood in for. A run with any ends as `partial`. */
  shortfalls: reduced<string[]>([], (all, more) => [...new Set([...all, ...more])].toSorted()),
}
