import type { Dispatcher, RequestInit } from 'undici'
import { proxyFromVariables } from '../proxy'
import type { Host } from './host'

/** A model on a CPU may be silent for longer than Node's five minutes. Each caller has a deadline of its own. */
const NO_DEADLINES = { headersTimeout: 0, bodyTimeout: 0 }

/** In place of Node's own `fetch`, which goes round the proxy that the variables name. */
export function createNodeFetch(env: Host['env']): typeof fetch {
  const dispatchers = new Map<string | null, Dispatcher>()
  let trustsSystem = false
  return async (input, init) => {
    const { Agent, fetch, ProxyAgent } = await import('undici')
    const { trustSystemCertificates } = await import('./certificates')
    const url = addressOf(input)
    if (url.startsWith('https:') && !trustsSystem) {
      trustSystemCertificates()
      trustsSystem = true
    }
    const proxy = proxyFromVariables(env, url)
    const dispatcher =
      dispatchers.get(proxy) ??
      (proxy === null ? new Agent(NO_DEADLINES) : new ProxyAgent({ ...NO_DEADLINES, uri: proxy, proxyTunnel: false }))
    dispatchers.set(proxy, dispatcher)
    // The package declares its own twins of Node's types.
    return fetch(url, { ...(init as RequestInit), dispatcher }) as unknown as Promise<Response>
  }
}

export function addressOf(input: Parameters<typeof fetch>[0]): string {
  return input instanceof Request ? input.url : String(input)
}
