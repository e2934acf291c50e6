import type { Dispatcher, RequestInit } from 'undici'
import type { Host } from './host'

/** A model on a CPU may be silent for longer than Node's five minutes. Each caller has a deadline of its own. */
const NO_DEADLINES = { headersTimeout: 0, bodyTimeout: 0 }

/** Replaces Node's own `fetch`, which ignores the proxy variables. */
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
    // undici declares its own copies of Node's fetch types.
    return fetch(url, { ...(init as RequestInit), dispatcher }) as unknown as Promise<Response>
  }
}

export function addressOf(input: Parameters<typeof fetch>[0]): string {
  return input instanceof Request ? input.url : String(input)
}

const PAC_SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS: 'socks5', SOCKS5: 'socks5' }

/** The proxy that `HTTPS_PROXY`, `HTTP_PROXY` or `ALL_PROXY` names for `url`, unless `NO_PROXY` exempts it. */
export function proxyFromVariables(env: Host['env'], url: string): string | null {
  const variable = (name: string): string | undefined => env[name] ?? env[name.toUpperCase()]
  const target = new URL(url)
  const proxy = variable(`${target.protocol.slice(0, -1)}_proxy`) ?? variable('all_proxy')
  const exemptions =
    variable('no_proxy')
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? []
  if (!proxy || isLoopback(target) || exemptions.some((entry) => exempts(entry, target))) return null
  return proxy.includes('://') ? proxy.replace(/^socks5h:/, 'socks5:') : `http://${proxy}`
}

/** The first choice of an answer such as `PROXY cache:3128; DIRECT`, which is how Chromium reports the system's proxy. */
export function proxyFromPac(answer: string): string | null {
  const [, kind = '', address] = /^\s*(\w+)\s+([^\s;]+)/.exec(answer) ?? []
  const scheme = PAC_SCHEMES[kind]
  return scheme ? `${scheme}://${address}` : null
}

/** A proxy would resolve these addresses to its own machine. */
function isLoopback({ hostname }: URL): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname)
}

function exempts(entry: string, { hostname, port, protocol }: URL): boolean {
  if (entry === '*') return true
  const [, name = '', onlyPort] = /^\*?\.?(.*?)(?::(\d+))?$/.exec(entry) ?? []
  if (onlyPort && onlyPort !== (port || (protocol === 'https:' ? '443' : '80'))) return false
  return hostname === name || hostname.endsWith(`.${name}`)
}
