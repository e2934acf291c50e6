const CAUSES: [RegExp, string][] = [
  [/TIMEOUT|TIMEDOUT/i, 'it took too long to answer'],
  [/ENOTFOUND|EAI_/, 'its name could not be looked up'],
  [/ECONNREFUSED/, 'the connection was refused'],
  [/UNREACH|ENETDOWN/, 'there is no route to it'],
  [/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/, 'its certificate is not trusted'],
  [/SSL|TLS/, 'no secure connection could be made'],
  [/proxy|SOCKS/i, 'the proxy refused the request'],
  [/\bZ_|BROTLI|ZSTD|HTTPParser|LENGTH_MISMATCH/, 'its answer was garbled'],
  [/ECONNRESET|EPIPE|UND_ERR_SOCKET/, 'the connection broke off'],
]

/** A clause such as "the connection was refused". An error's own words may hold a key or a password, so none are kept. */
export function describeNetworkError(error: unknown): string {
  const clues = cluesIn(error)
  return CAUSES.find(([pattern]) => clues.some((clue) => pattern.test(clue)))?.[1] ?? 'the connection failed'
}

/** A resolver said that there is no such name, as opposed to not answering. */
export function isUnknownHost(error: unknown): boolean {
  return cluesIn(error).some((clue) => clue.includes('ENOTFOUND'))
}

function cluesIn(error: unknown): string[] {
  const clues: string[] = []
  for (let each = error; each instanceof Error && clues.length < 6; each = each.cause) {
    clues.push(`${each.name} ${'code' in each ? String(each.code) : ''} ${/^proxy/i.exec(each.message)?.[0] ?? ''}`)
  }
  return clues
}
