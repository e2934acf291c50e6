import type { LookupAddress } from 'node:dns'
import { isIP } from 'node:net'
import ipaddr from 'ipaddr.js'
import type { FetchFailure } from './types'

const LONGEST_URL = 4096
const LOCAL_NAME = /^[^.]+$|\.(?:localhost|local|internal|lan|home\.arpa)$/

/** Why an address is not fetched, or gave no page. The message is for the user. */
export class Refusal extends Error {
  override readonly name: string = 'Refusal'

  constructor(
    message: string,
    readonly failure: FetchFailure = 'declined',
  ) {
    super(message)
  }
}

/** Where a request may connect: `anywhere` is for hosts that the user named. */
export type Reach = 'public' | 'anywhere'

/** Applies the rules that need no network to `address`, and throws a `Refusal` if it breaks one. */
export function vet(address: string, allowHosts: readonly string[]): { url: URL; reach: Reach } {
  const url = address.length > LONGEST_URL ? null : URL.parse(address)
  if (!url) throw new Refusal('That is not a valid web address.', 'policy')
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw new Refusal(`Only http and https addresses are fetched, not ${url.protocol.slice(0, -1)}.`, 'policy')
  }
  if (url.username || url.password) {
    throw new Refusal('The address holds a user name or password. Save the page, and add the file.', 'policy')
  }
  url.hash = ''
  if (allowHosts.some((entry) => names(entry, url))) return { url, reach: 'anywhere' }
  // A socket skips the lookup, and so the guard in it, for a literal address.
  const literal = literalAddressOf(url)
  if (literal && !isPublicAddress(literal)) throw privateHost(url.hostname)
  return { url, reach: 'public' }
}

export function literalAddressOf({ hostname }: URL): string | null {
  const bare = hostname.replace(/^\[|\]$/g, '')
  return isIP(bare) ? bare : null
}

/** One private address among public ones is enough to refuse, since a socket tries them all. */
export function requirePublic(hostname: string, addresses: readonly LookupAddress[]): void {
  if (!addresses.every(({ address }) => isPublicAddress(address))) throw privateHost(hostname)
}

/** For a name that only a proxy will resolve. */
export function requirePublicName(hostname: string): void {
  if (LOCAL_NAME.test(hostname.replace(/\.$/, ''))) throw privateHost(hostname)
}

export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false
  const parsed = ipaddr.parse(address)
  if (parsed.kind() === 'ipv4') return parsed.range() === 'unicast'
  // On an IPv6-only network, NAT64 is how every IPv4 site is reached.
  if (parsed.match(ipaddr.parseCIDR('64:ff9b::/96'))) return isPublicAddress(parsed.toByteArray().slice(12).join('.'))
  return parsed.range() === 'unicast' && parsed.match(ipaddr.parseCIDR('2000::/3'))
}

function names(entry: string, url: URL): boolean {
  const authority = isIP(entry) === 6 ? `[${entry}]` : entry.replace(/^https?:\/\/|\/.*$/gi, '')
  const allowed = URL.parse(`${url.protocol}//${authority}`)
  return allowed?.hostname === url.hostname && (!/:\d+$/.test(authority) || allowed.port === url.port)
}

function privateHost(hostname: string): Refusal {
  return new Refusal(
    `${hostname} is on a private network. To let Footnote read it, add it to FOOTNOTE_ALLOW_HOSTS.`,
    'policy',
  )
}
