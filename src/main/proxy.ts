import type { Host } from './platform/host'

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

/** A proxy would take these for itself. */
function isLoopback({ hostname }: URL): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname)
}

function exempts(entry: string, { hostname, port, protocol }: URL): boolean {
  if (entry === '*') return true
  const [, name = '', onlyPort] = /^\*?\.?(.*?)(?::(\d+))?$/.exec(entry) ?? []
  if (onlyPort && onlyPort !== (port || (protocol === 'https:' ? '443' : '80'))) return false
  return hostname === name || hostname.endsWith(`.${name}`)
}
