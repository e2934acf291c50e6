import type { HiddenContent } from '../../hidden'
import type { Draft, ReaderInput } from '../../reader'
import { read as readDocx } from '../../readers/office/docx'
import type { Part } from '../../readers/office/part'
import { readArchive } from '../../readers/zip/read'
import { childAt, childrenOf, findAll, textOf, type XmlElement, type XmlNode } from '../../readers/zip/xml'
import type { ParseFailure } from '../../types'
import { LINK_START, linked, linkEnd, type MarkedBlock, NOTE } from '../marks'

const HYPERLINK_FIELD = /^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\]+))/
const IN_NOTE = /\uFDD7([^\uFDD7]*)\uFDD7/
const IN_LIST = '\uFDD8'

export async function read(input: ReaderInput, hidden: HiddenContent): Promise<Draft | ParseFailure> {
  const draft = await readArchive(input, hidden, () =>
    Promise.resolve({ read: (archive) => readDocx(archive, hidden, withMarks) }),
  )
  return draft.ok ? { ...draft, blocks: draft.blocks.map(placed) } : draft
}

function placed(block: MarkedBlock): MarkedBlock {
  const text = block.text.replace(new RegExp(IN_NOTE, 'g'), '').replaceAll(IN_LIST, '')
  const isItem = block.kind === 'paragraph' && block.text.includes(IN_LIST)
  return { ...block, text, isItem, note: IN_NOTE.exec(block.text)?.[1] }
}

/** A part's XML, with its links, the anchors of its notes and what each paragraph is part of written into its text. */
function withMarks(part: Part): XmlElement {
  /** The instructions of the fields that are open. */
  const fields: string[] = []
  const anchors = new Map<string, number>()

  function around(element: XmlElement, target: string | undefined): XmlNode[] {
    const runs = childrenOf(element, 'r')
    const isHidden = runs.length > 0 && runs.every((run) => childAt(run, 'rPr', 'vanish'))
    return target === undefined || isHidden ? [element] : [words(LINK_START), element, words(linkEnd(target))]
  }

  function fieldMarks(type: string | undefined): XmlNode[] {
    if (type === 'begin') fields.push('')
    const target = targetOf(type === 'end' ? fields.pop() : fields.at(-1))
    return target === undefined ? [] : [words(type === 'end' ? linkEnd(target) : LINK_START)]
  }

  function marked(node: XmlNode): XmlNode[] {
    if (typeof node === 'string' || node.name === 'del' || node.name === 'moveFrom') return [node]
    const { name, attributes } = node
    node.children = node.children.flatMap(marked)
    switch (name) {
      case 'hyperlink':
        return around(node, part.targetOf(attributes.id))
      case 'fldSimple':
        return around(node, targetOf(attributes.instr))
      case 'fldChar':
        return fieldMarks(attributes.fldCharType)
      case 'instrText':
        fields.push((fields.pop() ?? '') + textOf(node))
        return []
      case 'footnoteReference':
      case 'endnoteReference':
        anchors.set(name, (anchors.get(name) ?? 0) + 1)
        return [words(linked(`[${anchors.get(name)}]`, `${NOTE}${name}-${attributes.id}`)), node]
      case 'footnote':
      case 'endnote':
        for (const { children } of findAll(node, 'p'))
          children.push(words(`\uFDD7${name}Reference-${attributes.id}\uFDD7`))
        return [node]
      case 'p':
        if (childAt(node, 'pPr', 'numPr')) node.children.push(words(IN_LIST))
        return [node]
      default:
        return [node]
    }
  }

  const root = part.parse()
  marked(root)
  return root
}

function targetOf(instruction: string | undefined): string | undefined {
  const match = HYPERLINK_FIELD.exec(instruction ?? '')
  return match?.[1] ?? match?.[2]
}

function words(text: string): XmlElement {
  return { name: 't', attributes: {}, children: [text] }
}
