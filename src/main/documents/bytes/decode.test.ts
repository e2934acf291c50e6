import { describe, expect, it } from 'vitest'
import { decodeText } from './decode'

const TEXT = 'Café crème, 15 € – “fine”\n'
const utf16 = (text: string) => Buffer.from(text, 'utf16le')

describe('decodeText', () => {
  it.each([
    ['UTF-8', Buffer.from(TEXT)],
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
    ['UTF-16LE with a mark', utf16(`\uFEFF${TEXT}`)],
    ['UTF-16BE with a mark', utf16(`\uFEFF${TEXT}`).swap16()],
    ['UTF-16LE', utf16(TEXT)],
    ['UTF-16BE', utf16(TEXT).swap16()],
    ['Windows-1252', Buffer.from('Caf\xe9 cr\xe8me, 15 \x80 \x96 \x93fine\x94\n', 'latin1')],
  ])('reads %s', (_, bytes) => {
    expect(decodeText(bytes)).toBe(TEXT)
  })

  it.each([
    ['名前,住所\nさくら,東京', '96bc914f2c8f5a8f8a0a82b382ad82e72c938c8b9e'],
    ['Größe: 5 µm', '4772f6df653a203520b56d'],
    ['это не так, и мы это знаем', 'fdf2ee20ede520f2e0ea2c20e820ecfb20fdf2ee20e7ede0e5ec'],
  ])('tells the encoding of a text as short as %j', (text, hex) => {
    expect(decodeText(Buffer.from(hex, 'hex'))).toBe(text)
  })

  it('keeps UTF-8 that is cut inside a character', () => {
    expect(decodeText(Buffer.from('éééééé').subarray(0, -1))).toBe('ééééé\uFFFD')
  })

  it('unifies line ends and drops padding', () => {
    expect(decodeText(Buffer.from('a\0\r\nb\rc\r\r\nd'))).toBe('a\nb\nc\nd')
  })
})
