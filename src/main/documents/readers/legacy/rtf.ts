import type { HiddenContent } from '../../hidden'
import type { Draft, ReaderInput } from '../../reader'
import { WHITE } from '../colours'
import { wordDraft } from '../office/docx'
import { isSymbolFont, textInFont } from '../symbol-fonts'
import { childAt, findAll, textOf, type XmlElement } from '../xml/tree'
import { decodeCodePage, groupsIn, isGroup, parseRtf, valueIn, type Control, type Group } from './rtf-tokens'
import {
  element,
  formField,
  PATTERN,
  Story,
  type CellFormat,
  type CharacterFormat,
  type ParagraphFormat,
} from './word-markup'

const UNREAD =
  /^(?:fonttbl|colortbl|stylesheet|info|pict|nonshppict|nonesttables|shprslt|sp|xe|tc|pn|listtable|revtbl|NeXTGraphic)$/
/** Optional groups whose content is read in their place. */
const READ = /^(?:nesttableprops|shpinst|do|fldinst|moMathPara)$/
const SIGNS = new Map(
  Object.entries({
    tab: '\t',
    emdash: '—',
    endash: '–',
    bullet: '•',
    lquote: '‘',
    rquote: '’',
    ldblquote: '“',
    rdblquote: '”',
    emspace: ' ',
    enspace: ' ',
    qmspace: ' ',
    zwj: '\u200D',
    zwnj: '\u200C',
    '~': ' ',
    _: '-',
  }),
)
/** By the number of a font's character set. */
const CODE_PAGES: Partial<Record<number, number>> = {
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
}

/** What a group inherits, and its end restores. */
interface State {
  story: Story
  character: CharacterFormat
  paragraph: ParagraphFormat
  font: number | undefined
  /** How many characters follow a Unicode one, for older readers. */
  fallbackLength: number
  isInstruction?: boolean
}

interface Context {
  fonts: Map<number | undefined, { name: string; codePage: number | undefined }>
  usualFont: number | undefined
  codePage: number
  colours: (string | undefined)[]
  styles: Map<number | undefined, string>
  notes: XmlElement[]
  margins: XmlElement[]
  /** Of the row that was last defined, and of the cell that is being defined. */
  cells: CellFormat[]
  cell: Partial<CellFormat>
}

export function read({ bytes }: ReaderInput, hidden: HiddenContent): Draft {
  const { root, isCutShort } = parseRtf(bytes)
  const context = contextOf(root)
  const state: State = { story: new Story(), character: {}, paragraph: {}, font: context.usualFont, fallbackLength: 1 }
  readItems(root, state, context)
  const isPlain = ['shp', 'do', 'background'].every((name) => groupsIn(root, name).length === 0)
  const content = {
    body: { element: state.story.close('body', {}, state.paragraph) },
    notes: context.notes.map((note) => ({ element: note })),
    margins: context.margins.map((margin) => ({ element: margin })),
    pageColour: isPlain ? WHITE : undefined,
  }
  return {
    ...wordDraft(content, hidden),
    warning: isCutShort ? 'The file is cut short, so its end may be missing.' : undefined,
  }
}

function contextOf(root: Group): Context {
  const codePage =
    valueIn(root, 'ansicpg') ?? (root.items.some((item) => controlOf(item)?.word === 'mac') ? 10000 : 1252)
  const styles = (groupsIn(root, 'stylesheet')[0]?.items ?? []).filter(isGroup).map((style): [number, string] => {
    const name = style.items.findLast((item) => typeof item === 'string') ?? ''
    return [valueIn(style, 's') ?? -1, name.split(/[;,]/)[0]?.trim() ?? '']
  })
  return {
    fonts: new Map(
      entriesIn(groupsIn(root, 'fonttbl')[0]).map(({ values, name }) => [
        values.f,
        { name, codePage: values.cpg ?? CODE_PAGES[values.fcharset ?? 0] },
      ]),
    ),
    colours: entriesIn(groupsIn(root, 'colortbl')[0]).map(({ values: { red, green = 0, blue = 0 } }) =>
      red === undefined ? undefined : Buffer.from([red, green, blue]).toString('hex'),
    ),
    styles: new Map(styles),
    usualFont: valueIn(root, 'deff'),
    codePage,
    notes: [],
    margins: [],
    cells: [],
    cell: {},
  }
}

/** Each entry of a table of fonts or colours ends in a semicolon, and may be a group. */
function entriesIn(table: Group | undefined): { values: Partial<Record<string, number>>; name: string }[] {
  const entries: ReturnType<typeof entriesIn> = []
  let entry: (typeof entries)[number] = { values: {}, name: '' }
  for (const item of table?.items.flatMap((one) => (isGroup(one) && !one.isOptional ? one.items : [one])) ?? []) {
    const control = controlOf(item)
    if (control) entry.values[control.word] = control.value
    for (const part of typeof item === 'string' ? item.split(/(;)/) : []) {
      if (part !== ';') entry.name = (entry.name + part).trim()
      else {
        entries.push(entry)
        entry = { values: {}, name: '' }
      }
    }
  }
  return entries
}

function controlOf(item: Group['items'][number]): Control | undefined {
  return typeof item === 'string' || isGroup(item) ? undefined : item
}

function readItems({ items }: Group, state: State, context: Context): void {
  let fallback = 0
  let text = ''
  const flush = (): void => {
    if (text === '') return
    const format = { ...state.character, font: context.fonts.get(state.font)?.name }
    state.story.add(element(state.isInstruction ? 'instrText' : 't', {}, [text]), format)
    text = ''
  }
  for (const item of items) {
    const control = controlOf(item)
    if (typeof item === 'string') {
      const { name, codePage = context.codePage } = context.fonts.get(state.font) ?? {}
      text += isSymbolFont(name) ? item.slice(fallback) : decodeCodePage(item.slice(fallback), codePage)
    } else if (control?.word === 'u') text += String.fromCharCode(control.value ?? 0)
    else if (control && SIGNS.has(control.word)) text += fallback > 0 ? '' : SIGNS.get(control.word)
    else {
      flush()
      if (isGroup(item)) readGroup(item, state, context)
      else apply(item, state, context)
    }
    fallback = control?.word === 'u' ? state.fallbackLength : 0
  }
  flush()
}

function readGroup(group: Group, outer: State, context: Context): void {
  const { name } = group
  const state = { ...outer, character: { ...outer.character }, paragraph: { ...outer.paragraph } }
  const add = (content: XmlElement): void => outer.story.add(content, outer.character)
  const apart = (kind: string, inner: Group = group): XmlElement => {
    const own = { ...state, story: new Story(), paragraph: {}, character: {}, isInstruction: false }
    readItems(inner, own, { ...context, cells: [] })
    return own.story.close(kind)
  }
  if (name === 'footnote' || name === 'annotation') {
    const isEndnote = group.items.some((item) => controlOf(item)?.word === 'ftnalt')
    const note = apart(name === 'annotation' ? 'comment' : isEndnote ? 'endnote' : name)
    note.attributes.id = String(context.notes.push(note))
    // Word hides the mark of a comment.
    outer.story.add(element(`${note.name}Reference`, note.attributes), { isDeleted: outer.character.isDeleted })
  } else if (/^(?:header|footer)[lrf]?$/.test(name)) context.margins.push(apart('margin'))
  else if (name === 'shptxt' || name === 'dptxbxtext') add(apart('txbxContent'))
  else if (name === 'moMath') add(formulaOf(group, (inner) => textOf(apart('text', inner))))
  else if (name === 'formfield') {
    const fields = {
      ...group,
      items: group.items.flatMap((item) => (isGroup(item) && !item.isOptional ? item.items : [item])),
    }
    const kind = valueIn(fields, 'fftype')
    const entries = kind === 2 ? groupsIn(group, 'ffl').map((entry) => textOf(apart('text', entry))) : undefined
    if (kind) add(formField(valueIn(fields, 'ffres'), valueIn(fields, 'ffdefres') ?? 0, entries))
  } else if (name === 'listtext' || name === 'pntext') {
    // The label is stored as it shows. Numbers and tick boxes stay, and bullets are markup.
    const label = findAll(apart('label'), 'r')
      .map((run) => textInFont(textOf(run), childAt(run, 'rPr', 'rFonts')?.attributes.ascii))
      .join('')
    if (/\d|\p{L}[.)]|\p{Lu}|[☐☒]/u.test(label)) outer.story.add(element('t', {}, [`${label} `]), {})
  } else if (name === 'upr') for (const unicode of groupsIn(group, 'ud')) readItems(unicode, state, context)
  else if (
    name === 'object' &&
    groupsIn(group, 'objclass')[0]?.items.some((item) => typeof item === 'string' && item.startsWith('Equation'))
  )
    add(element('OLEObject', { ProgID: 'Equation' }))
  else if (!UNREAD.test(name) && (!group.isOptional || READ.test(name))) {
    if (name === 'field') add(element('fldChar', { fldCharType: 'begin' }))
    readItems(group, { ...state, isInstruction: outer.isInstruction || name === 'fldinst' }, context)
    if (name === 'field') add(element('fldChar', { fldCharType: 'end' }))
  }
}

/** A formula's groups are the elements of DOCX, each with an "m" before its name. */
function formulaOf(group: Group, textIn: (group: Group) => string): XmlElement {
  if (group.name === 'mr' || !group.name.startsWith('m')) {
    const isWrapper = group.items.some(
      (item) => isGroup(item) && item.name.startsWith('m') && !item.name.endsWith('Pr'),
    )
    if (!isWrapper) return element('t', {}, [textIn(group)])
  }
  const inner = group.items.filter(isGroup).map((one) => formulaOf(one, textIn))
  return element(
    group.name.startsWith('m') ? group.name.slice(1) : 'e',
    { val: inner.length === 0 ? textIn(group) : undefined },
    inner,
  )
}

function apply({ word, value }: Control, state: State, context: Context): void {
  const { story, character, paragraph } = state
  const isOn = value !== 0
  switch (word) {
    case 'par':
    case 'sect':
    case '\n':
    case '\r':
      return story.endParagraph(paragraph, character)
    case 'line':
    case 'page':
    case 'column':
      return story.add(element('br'), character)
    case 'cell':
      return story.endCell({ ...paragraph, depth: 1 })
    case 'nestcell':
      return story.endCell(paragraph)
    case 'row':
      return story.endRow(1, context.cells)
    case 'nestrow':
      return story.endRow(paragraph.depth ?? 2, context.cells)
    case 'cellx':
      context.cells.push({ ...context.cell, edge: value ?? 0 })
      context.cell = {}
      return
  }
  if (word === 'trowd') context.cells = []
  else if (word === 'clvmrg') context.cell.joinsAbove = true
  else if (word === 'clmrg') context.cell.joinsLeft = true
  else if (word === 'uc') state.fallbackLength = Math.max(0, value ?? 1)
  else if (word === 'f') state.font = value
  else if (word === 'plain') Object.assign(state, { character: {}, font: context.usualFont })
  else if (word === 'v') character.isHidden = isOn
  else if (word === 'deleted' || word === 'mvf') character.isDeleted = isOn
  else if (word === 'strike' || word === 'striked') character.isStruck = isOn
  else if (/^(?:super|up|sub|nosupersub)$/.test(word)) character.isRaised = isOn && (word === 'super' || word === 'up')
  else if (word === 'cf') character.colour = context.colours[value ?? 0]
  else if (word === 'highlight') character.highlight = context.colours[value || -1]
  else if (word === 'cb' || word === 'chcbpat') character.shade = context.colours[value ?? 0]
  else if (word === 'chshdng' && isOn) character.highlight = PATTERN
  else if (word === 'pard') state.paragraph = {}
  else if (word === 's') paragraph.style = context.styles.get(value)
  else if (word === 'outlinelevel') paragraph.outlineLevel = value
  else if (word === 'ls') paragraph.list = value
  else if (word === 'cbpat') paragraph.shade ??= context.colours[value ?? 0]
  else if (word === 'shading' && isOn) paragraph.shade = PATTERN
  else if (word === 'dropcapt') paragraph.isDropCap = isOn
  else if (word === 'intbl') paragraph.depth ||= 1
  else if (word === 'itap') paragraph.depth = value
}
