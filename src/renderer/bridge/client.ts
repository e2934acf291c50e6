import type { Bridge } from '@shared/bridge'
import { UserError } from '@shared/errors'
import { type CallName, callResultSchema, calls, type Input, type Output, type Push, pushSchema } from '@shared/ipc'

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

/** Returns a function that stops listening. */
export function onPush(listener: (push: Push) => void): () => void {
  return window.footnote.onPush((push) => listener(pushSchema.parse(push)))
}

export function pathOf(file: File): string {
  return window.footnote.pathOf(file)
}
