import { ET_AL, type Name } from '@shared/format/names'
import { worksIn } from '../prepare/sources'
import { LETTERS, yearOf } from '../prepare/text'
import type { Prepared, Work } from '../prepare/types'

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']

export function render(report: Prepared): string {
  return worksIn(report).map(entryOf).join('\n')
}

function entryOf(work: Work): string {
  const { key, authors, title, container, published, doi, url, file, caveat, retraction } = work
  const fields = {
    author: authors.map(nameOf).join(' and '),
    // The second braces keep its capitals.
    title: `{${toLatex(title)}}`,
    journal: container && toLatex(container),
    year: yearOf(published),
    doi: doi && verbatim(doi),
    url: url && verbatim(url),
    howpublished: container === null && file && `File: ${toLatex(file)}`,
    keywords: toLatex(work.tags.join(', ')),
    note: [retraction, caveat].filter(Boolean).join('. '),
  }
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `${name} = {${value}}` : []))
  const month = MONTHS[Number(/^\d{4}-(\d\d)/.exec(published ?? '')?.[1]) - 1]
  if (month) lines.push(`month = ${month}`)
  return `@${container === null ? 'misc' : 'article'}{${key},\n${lines.map((line) => `  ${line},\n`).join('')}}\n`
}

function nameOf({ family, given, suffix }: Name): string {
  if (family === ET_AL) return 'others'
  if (given === null) return `{${toLatex(family)}}`
  return [family, suffix, given].flatMap((part) => (part ? toLatex(part) : [])).join(', ')
}

/** Styles print these fields as they stand, so what TeX would act on is encoded as in any address. */
function verbatim(address: string): string {
  return address.replace(/[{}\\^\s]/g, encodeURIComponent)
}

const COMMANDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  // BibTeX counts even escaped braces.
  '{': '\\textbraceleft{}',
  '}': '\\textbraceright{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '−': '\\textminus{}',
  '°': '\\textdegree{}',
  '–': '--',
  '—': '---',
  ...Object.fromEntries(['#', '$', '%', '&', '_'].map((sign) => [sign, `\\${sign}`])),
}

const ACCENTS: Record<string, string> = {
  '\u0300': '`',
  '\u0301': "'",
  '\u0302': '^',
  '\u0303': '~',
  '\u0304': '=',
  '\u0306': 'u',
  '\u0307': '.',
  '\u0308': '"',
  '\u030A': 'r',
  '\u030B': 'H',
  '\u030C': 'v',
  '\u0327': 'c',
  '\u0328': 'k',
}

/** Text that LaTeX prints as it stands. Accents become commands, which BibTeX sorts rightly; other scripts stay UTF-8. */
function toLatex(text: string): string {
  return text.normalize('NFC').replace(/[^a-z\d ]/giu, (character) => {
    if (character in LETTERS) return `{\\${LETTERS[character]}}`
    const [, letter, mark = ''] = /^([a-zA-Z])(\p{M})$/u.exec(character.normalize('NFD')) ?? []
    return mark in ACCENTS ? `{\\${ACCENTS[mark]}{${letter}}}` : (COMMANDS[character] ?? character)
  })
}
