/** Throws for an unknown charset. */
export function decodeAs(charset: string, bytes: Uint8Array): string {
  const decoder = new TextDecoder(charset)
  // Streaming keeps Node off a shortcut that reads Windows-1252 as Latin-1, losing € and curly quotes.
  return decoder.decode(bytes, { stream: true }) + decoder.decode()
}
