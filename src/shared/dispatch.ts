import { calls, type CallName, type Handlers, type Input, type Output } from './contract/ipc'
import { UserError } from './errors'

/** Checks an input against the contract, then hands it to its handler. */
export async function dispatch<Names extends CallName, Name extends Names>(
  handlers: Handlers<Names>,
  name: Name,
  input: unknown,
): Promise<Output<Name>> {
  const parsed = calls[name].input.safeParse(input)
  if (!parsed.success) throw new UserError(parsed.error.issues[0]?.message ?? 'The request is not valid.')
  // The compiler cannot see that one `name` picks both the schema and the handler.
  return handlers[name](parsed.data as Input<Name>)
}
