/** Knows UTF-16 by its byte order mark or, without one, by reading as clean text with spaces or line ends in it. */
export function detectUtf16(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le'
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be'
  const head = bytes.subarray(0, 1024)
  const pairs = head.length >> 1
  return (
    (['utf-16le', 'utf-16be'] as const).find((encoding) => {
      const text = new TextDecoder(encoding).decode(head.subarray(0, pairs * 2)).slice(0, -1)
      const separators = text.match(/[ \t\r\n,;]/g)?.length ?? 0
      const isClean = !/[^\P{Cc}\t-\r]|[\p{Co}\uFFFD]/u.test(text)
      return isClean && (separators > Math.max(1, pairs / 100) || /^[ -~\s]+$/.test(text))
    }) ?? null
  )
}

/** Throws for an unknown charset. */
export function decodeAs(charset: string, bytes: Uint8Array): string {
  const decoder = new TextDecoder(charset)
  // Streaming keeps Node off a shortcut that reads Windows-1252 as Latin-1, losing € and curly quotes.
  return decoder.decode(bytes, { stream: true }) + decoder.decode()
}
