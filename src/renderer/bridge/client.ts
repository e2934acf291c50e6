import type { Bridge } from '@shared/contract/bridge'
import {
  callResultSchema,
  calls,
  pushSchema,
  type CallName,
  type Input,
  type Output,
  type Push,
} from '@shared/contract/ipc'
import { UserError } from '@shared/errors'

declare global {
  interface Window {
    footnote: Bridge<File>
  }
}

/** Rejects with a message that can be shown as it is. */
export async function call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  const result = callResultSchema.parse(await window.footnote.call(name, input))
  if (!result.ok) throw new UserError(result.message)
  return calls[name].output.parse(result.value) as Output<Name>
}

const listeners = new Set<(push: Push) => void>()
let stopRelaying: (() => void) | undefined

/** Returns a function that stops listening. A push is copied into the page and checked once, however many listen. */
export function onPush(listener: (push: Push) => void): () => void {
  stopRelaying ??= window.footnote.onPush((unchecked) => {
    const push = pushSchema.parse(unchecked)
    for (const each of listeners) each(push)
  })
  listeners.add(listener)
  return () => void listeners.delete(listener)
}

export function pathOf(file: File): string {
  return window.footnote.pathOf(file)
}
