import { PDFDocument, rgb } from 'pdf-lib'

export const CAPTION = 'Figure 1. Passengers by season'

const PROSE =
  'The harbour counts its passengers at the gate, and the chart sets the four seasons side by side. Summer is the ' +
  'busiest, as it has been in every year since the ferry began, and the winter timetable is shortened to match the demand.'

/** A page with a bar chart between two paragraphs. The bars' values are in no text. */
export async function chartPdf(): Promise<Uint8Array> {
  const pdf = await PDFDocument.create({ updateMetadata: false })
  const page = pdf.addPage([595, 842])
  for (const y of [720, 340]) page.drawText(PROSE, { x: 60, y, size: 11, lineHeight: 14, maxWidth: 470 })
  for (const [index, height] of [90, 210, 130, 50].entries())
    page.drawRectangle({ x: 120 + 90 * index, y: 430, width: 60, height, color: rgb(0, 0, 1) })
  page.drawText(CAPTION, { x: 60, y: 395, size: 11 })
  return pdf.save()
}
