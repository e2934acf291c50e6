import { z } from 'zod'
import type { Box, Snapshot, TextBlock } from '@shared/document/snapshot'
import { UserError } from '@shared/errors'
import { shorten } from '@shared/format/words'
import { defineTool, optional, ToolFailure, type Tool } from '../agent/tool'
import { pictureSchema } from '../models/chat'
import { stemsOf } from '../text/terms'
import { shortNameOf, type ToolContext } from './context'
import { documentNamed, documentNameSchema } from './document-names'

const WHOLE_PAGE: Box = [0, 0, 1, 1]
/** A chart's labels and legend are shorter than this. */
const SHORTEST_PROSE = 200
/** As a share of the page's height. A gap that is smaller holds no figure. */
const LEAST_FIGURE = 0.15

export function viewPageTool(context: ToolContext): Tool {
  return defineTool({
    name: 'view_page',
    description:
      'Shows a page of a PDF or image as a picture, for a chart, photo or layout that its text lacks. With "figure" (like "Figure 2"), just that.',
    schema: z.object({
      document: documentNameSchema,
      page: z.coerce.number().int().min(1),
      figure: optional(z.string().max(300)),
    }),
    async run({ document: name, page, figure = '' }, id) {
      const { run, branch, documents, numbered } = context
      const document = await documentNamed(context, name, id)
      const { snapshotId } = document
      const snapshot = documents.corpus.snapshotOf(snapshotId)
      const fail = (reason: string): never => {
        throw new ToolFailure('invalid-input', reason, { label: `Could not look at ${shortNameOf(document)}` })
      }
      if (snapshot.format !== 'pdf' && snapshot.format !== 'image') fail('Only a PDF or an image can be shown.')
      const range = snapshot.pages[page - 1] ?? fail(`Its last page is ${snapshot.pages.length}.`)
      const blocks = snapshot.blocks.filter(({ start }) => start >= range.start && start < range.end)
      const caption = captionCalled(figure, blocks, snapshot)
      const region = caption?.box ? regionAround(caption.box, blocks) : WHOLE_PAGE
      const place = { snapshotId, page, region }
      const picture = await branch
        .record('picture', place, pictureSchema, () => run.library.pictureOf(place, run.signal))
        .catch((error: unknown) =>
          error instanceof UserError && !run.signal.aborted ? fail(error.message) : Promise.reject(error),
        )

      const { start, end } = caption ?? { start: range.start, end: range.start }
      const title = shorten(snapshot.text.slice(start, end), 80)
      const label = [shortNameOf(document), title, `p. ${page}`].filter(Boolean).join(', ')
      context.step(id, `Looking at ${label}`).done(`Looked at ${label}`)
      const evidence = { ...place, start, end }
      return {
        picture,
        wording: () => numbered.add(evidence, `A picture of page ${page}. Use this number for what you read from it.`),
        onUnseen(reason) {
          numbered.withdraw(evidence)
          context.shortfalls.push(`The picture of ${label} was not read: ${reason}.`)
        },
      }
    },
  })
}

function captionCalled(name: string, blocks: TextBlock[], { text }: Snapshot): TextBlock | undefined {
  const wanted = stemsOf(name.replace(/^figure: |, p\. \d+$|\S*…$/g, ''))
  return blocks.find(({ kind, start, end }) => {
    const stems = kind === 'figure' ? stemsOf(text.slice(start, end)) : []
    return wanted.length > 0 && wanted.every((stem, index) => stems[index] === stem)
  })
}

/** From the prose above a caption to the prose below it, since its figure may lie on either side. */
function regionAround([left, top, width, height]: Box, blocks: TextBlock[]): Box {
  const prose = blocks.flatMap(({ kind, start, end, box }) => {
    const isProse = kind === 'paragraph' && end - start >= SHORTEST_PROSE
    return isProse && box && box[0] < left + width && left < box[0] + box[2] ? [box] : []
  })
  const from = Math.max(0, ...prose.map((box) => box[1] + box[3]).filter((bottom) => bottom <= top))
  const to = Math.min(1, ...prose.map((box) => box[1]).filter((start) => start >= top + height))
  return Math.max(top - from, to - top - height) < LEAST_FIGURE ? WHOLE_PAGE : [0, from, 1, to - from]
}
