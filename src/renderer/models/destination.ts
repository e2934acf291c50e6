import type { ProviderStatus } from '@shared/contract/providers'
import { isLoopback } from '@shared/loopback'

/** What leaves the machine when this provider is used. `typedAddress` is one that is not saved yet. */
export function describeDestination(
  { id, kind, address }: Pick<ProviderStatus, 'id' | 'kind' | 'address'>,
  typedAddress: string | undefined,
): string {
  if (kind === 'builtin') return 'The model runs inside Footnote, so your questions and sources stay on this computer.'
  const url = URL.parse(typedAddress ?? address ?? '')
  const what = 'Your questions, the names of your files and passages from your sources'
  if (!url?.host) return `${what} are sent to its server.`
  const onward = id === 'ollama' ? ' Ollama sends them on if the model’s name ends in “cloud”.' : ''
  return isLoopback(url.href)
    ? `${what} go to ${url.host}, which is on this computer.${onward}`
    : `${what} leave this computer, for ${url.host}.`
}
