import { decodeText } from '../../bytes/decode'
import { creditsFrom } from '../../identity/fields'
import { rowBlock, type Draft, type DraftBlock, type ReaderInput, type Run } from '../../reader'
import { wordsOf } from '../../structure/spans'
import { warningOfIncludes } from './includes'
import { mathsOf } from './maths'

/** What opens lines that are not prose: code, a comment, text for one exporter, a drawer of metadata, or a formula. */
const OPENING = /^(?:#\+begin_(src|example|comment|export)\b|:(?:properties|logbook):$|\\begin\{(\w+\*?)\})/i
const KEYWORD = /^#\+(\w+):(.*)/
const ITEM = /^(?:[-+*]|(\d+[.)])) +(?:\[([ xX-])\] )?/
const RULE = /^\|-/
/** A link, a note's mark, a formula, or words between two marks of emphasis. */
const INLINE =
  /\[\[([^[\]]+)\](?:\[([^[\]]+)\])?\]|\[fn:([\w-]+)\]|\\[([](.{1,2000}?)\\[)\]]|(?<=^|[\s('"{-])([*/_=~+$])(\S|\S.{0,300}?\S)\5(?=$|[\s.,;:!?'")}[-])/g
const ROLES: Partial<Record<string, Run['role']>> = { '*': 'strong', '/': 'emphasis', '=': 'code', '~': 'code' }

export function read({ bytes }: ReaderInput): Draft {
  const lines = decodeText(bytes).split('\n')
  const keywords = lines.map((line) => KEYWORD.exec(line)).filter((match) => match !== null)
  const field = (name: string): string[] =>
    keywords.flatMap(([, key = '', value = '']) => (key.toLowerCase() === name ? value.trim() : []))
  const authors = field('author').flatMap((names) => names.split(/[,;]| and /))
  const title = wordsOf(runsOf(field('title').join(' '))).text
  return {
    ok: true,
    title: title || null,
    blocks: [{ kind: 'heading', level: 1, text: title }, ...blocksOf(lines).map(withMarkupRead)],
    credits: creditsFrom(authors, field('date').join(), field('doi').join()),
    warning: warningOfIncludes(field('include').map((value) => value.replace(/^"([^"]*)".*/, '$1'))),
  }
}

/** With their inline markup still in them. */
function blocksOf(lines: readonly string[]): DraftBlock[] {
  const blocks: DraftBlock[] = []
  /** The paragraph or item that the next line may continue. */
  let open: DraftBlock | undefined
  let index = 0
  /** Takes the lines after `index` for as long as they pass the test. */
  const linesWhile = (test: (line: string) => boolean): string[] => {
    const start = index + 1
    while (index + 1 < lines.length && test(lines[index + 1] ?? '')) index++
    return lines.slice(start, index + 1)
  }
  for (; index < lines.length; index++) {
    const written = lines[index] ?? ''
    const line = written.trim()
    const [stars, opening, item] = [/^\*+(?= )/.exec(written)?.[0], OPENING.exec(line), ITEM.exec(line)]
    const before = open
    open = undefined
    if (stars) {
      const text = line.slice(stars.length).replace(/\s:[\p{L}\d_@#%:]+:$/u, '')
      blocks.push({ kind: 'heading', level: stars.length + 1, text })
    } else if (opening) {
      const [, block = '', formula] = opening
      const end = block ? `#+end_${block}` : formula ? `\\end{${formula}}` : ':end:'
      const isEnd = (one: string): boolean => one.toLowerCase().includes(end.toLowerCase())
      // A heading ends whatever was left open.
      const inner = isEnd(line) ? [] : linesWhile((one) => !isEnd(one) && !/^\*+ /.test(one))
      const last = !isEnd(line) && isEnd(lines[index + 1] ?? '') ? lines[++index] : ''
      if (formula) blocks.push({ kind: 'paragraph', text: `\\[${[line, ...inner, last].join(' ')}\\]` })
      if (/src|example/i.test(block)) blocks.push({ kind: 'code', text: inner.join('\n') })
    } else if (line.startsWith('|')) {
      for (const row of rowsOf([line, ...linesWhile((one) => /^\s*\|/.test(one))])) blocks.push(row)
    } else if (/^#\+caption:/i.test(line)) blocks.push({ kind: 'paragraph', text: line.replace(KEYWORD, '$2') })
    else if (line.startsWith(': ')) blocks.push({ kind: 'code', text: line.slice(2) })
    else if (/^(?:$|#(?:$|[ +])|:\w+:$|-{5,}$)/.test(line)) continue
    else if (item) {
      const [marker, number, box] = item
      const label = [number, box && (/x/i.test(box) ? '☒' : '☐')].filter(Boolean).join(' ')
      blocks.push((open = { kind: 'item', text: `${label} ${line.slice(marker.length).replace(' :: ', ': ')}` }))
    } else if (written.startsWith('[fn:')) {
      const note = /^\[fn:([\w-]+)\]/.exec(line)?.[1]
      blocks.push((open = { kind: 'note', note, text: line.replace('fn:', '') }))
    } else if (before && (before.kind !== 'item' || written !== written.trimStart())) (open = before).text += ` ${line}`
    else blocks.push((open = { kind: 'paragraph', text: line }))
  }
  return blocks
}

/** The rows above the first rule are the header, if any rows follow it. */
function rowsOf(written: readonly string[]): DraftBlock[] {
  const lines = written.map((line) => line.trim())
  const isRow = lines.map((line) => !RULE.test(line))
  const rule = isRow.indexOf(false, isRow.indexOf(true))
  const headerEnd = rule < isRow.lastIndexOf(true) ? rule : 0
  const rows = lines.flatMap((line, index) => {
    const cells = line.replace(/^\||\|$/g, '').split('|')
    const texts = cells.map((cell) => wordsOf(runsOf(cell)).text)
    return isRow[index] ? rowBlock(texts, index < headerEnd) : []
  })
  return rows.map((row, index) => ({ ...row, opensTable: index === 0 }))
}

function withMarkupRead(block: DraftBlock): DraftBlock {
  return block.cells || block.kind === 'code' ? block : { ...block, ...wordsOf(runsOf(block.text)) }
}

function runsOf(text: string): Run[] {
  const runs: Run[] = []
  let end = 0
  for (const match of text.matchAll(INLINE)) {
    const [whole, link, words, note, tex, sign = '', marked = ''] = match
    runs.push({ text: text.slice(end, match.index) })
    end = match.index + whole.length
    if (link) runs.push({ text: words ?? link, link })
    else if (note) runs.push({ text: '', mark: { label: note, note } })
    else if (tex ?? sign === '$') runs.push({ text: mathsOf(tex ?? marked) })
    else runs.push({ text: marked, role: ROLES[sign], isStruck: sign === '+' })
  }
  return [...runs, { text: text.slice(end) }]
}
