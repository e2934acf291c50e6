import { describe, expect, it } from 'vitest'
import { readDocument } from '../read-document'
import { decodeText } from './decode'

const TEXT = 'Café crème, 15 € – “fine”\n'
const utf16 = (text: string) => Buffer.from(text, 'utf16le')

describe('decodeText', () => {
  it.each([
    ['UTF-8', Buffer.from(TEXT)],
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
    ['UTF-16LE with a mark', utf16(`\uFEFF${TEXT}`)],
    ['UTF-16BE with a mark', utf16(`\uFEFF${TEXT}`).swap16()],
    ['Windows-1252', Buffer.from('Caf\xe9 cr\xe8me, 15 \x80 \x96 \x93fine\x94\n', 'latin1')],
  ])('reads %s', (_, bytes) => {
    expect(decodeText(bytes)).toBe(TEXT)
  })

  it.each([
    ['名前,住所\nさくら,東京', '96bc914f2c8f5a8f8a0a82b382ad82e72c938c8b9e'],
    ['Größe: 5 µm', '4772f6df653a203520b56d'],
    ['Мельница была продана весной', 'cce5ebfcede8f6e020e1fbebe020eff0eee4e0ede020e2e5f1edeee9'],
    ['Sprzedaż w Łodzi wzrosła', '5370727a656461bf207720a36f647a6920777a726f73b361'],
    ['Şişli satışları değişti', 'de69fe6c6920736174fdfe6c6172fd206465f069fe7469'],
    ['北京的销售额增长了', 'b1b1bea9b5c4cffacadbb6eed4f6b3a4c1cb'],
    ['臺北的銷售額增長了', 'bb4fa55faababe50b0e2c342bc57aaf8a446'],
  ])('tells the encoding of a text as short as %j', (text, hex) => {
    expect(decodeText(Buffer.from(hex, 'hex'))).toBe(text)
  })

  it('keeps UTF-8 that is cut inside a character', () => {
    expect(decodeText(Buffer.from('éééééé').subarray(0, -1))).toBe('ééééé\uFFFD')
  })

  it('keeps UTF-8 that has a stray byte', () => {
    const text = 'Die Größe der Mühle wuchs. '.repeat(8)
    expect(decodeText(Buffer.concat([Buffer.from(text), Buffer.from('\x92s', 'latin1')]))).toBe(`${text}\uFFFDs`)
  })

  it('unifies line ends and drops padding', () => {
    expect(decodeText(Buffer.from('a\0\r\nb\rc\r\r\nd'))).toBe('a\nb\nc\nd')
  })
})

describe('a file that is not Unicode', () => {
  const MAC = 'Orl\x8eans'
  const read = async (name: string, source: string | Buffer, encoding?: string) => {
    const bytes = typeof source === 'string' ? Buffer.from(source, 'latin1') : source
    const outcome = await readDocument({ name, bytes, password: null, encoding })
    return outcome.ok ? outcome.document : expect.fail(outcome.reason)
  }

  it('names its encoding, and is not partial for that', async () => {
    expect(await read('a.txt', 'Caf\xe9 cr\xe8me')).toMatchObject({
      warning: 'Read as Windows-1252 (Western European). If letters look wrong, choose another encoding.',
      isPartial: false,
    })
  })

  it.each([
    ['a.txt', MAC],
    ['a.md', `# ${MAC}`],
    ['a.csv', `Town,Mills\n${MAC},3`],
    ['a.json', `{"town": "${MAC}"}`],
    ['a.html', `<meta charset="windows-1252"><p>${MAC}</p>`],
    ['a.bib', `@book{a, title = {${MAC}}}`],
    ['a.eml', `MIME-Version: 1.0\nSubject: Mills\n\n${MAC}`],
  ])('is read in the chosen encoding: %s', async (name, source) => {
    expect(await read(name, source, 'macintosh')).toMatchObject({
      text: expect.stringContaining('Orléans'),
      warning: 'Read as Mac Roman (Western European), as chosen.',
    })
  })

  it('is read in the charset that it declares', async () => {
    expect((await read('a.html', `<meta charset="macintosh"><p>${MAC}</p>`)).text).toBe('Orléans')
  })

  it('sheds the choice once it is saved as UTF-8', async () => {
    expect(await read('a.txt', Buffer.from('Orléans'), 'macintosh')).toMatchObject({ text: 'Orléans', warning: null })
  })
})
