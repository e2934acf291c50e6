import { createRequire as requireFrom } from 'node:module'
import { dirname, join } from 'node:path'
import { createWorker, OEM, PSM, type Line } from 'tesseract.js'
import type { Grey, Region } from './grey'

export interface Tesseract {
  /** The lines of each paragraph that it finds. */
  read(image: Grey, within: Region): Promise<Line[][]>
  stop(): Promise<unknown>
}

/** Starts Tesseract on a thread of its own, with English from the installed package: it fetches and writes nothing. */
export async function startTesseract(): Promise<Tesseract> {
  const data = dirname(requireFrom(import.meta.url).resolve('@tesseract.js-data/eng/package.json'))
  // Without a handler, an error is thrown where nobody can catch it, and one in starting up never settles the start.
  const failed = Promise.withResolvers<never>()
  const worker = await Promise.race([
    failed.promise,
    createWorker('eng', OEM.LSTM_ONLY, {
      langPath: join(data, '4.0.0_best_int'),
      cacheMethod: 'none',
      errorHandler: (error) => failed.reject(new Error(String(error))),
    }),
  ])
  await worker.setParameters({ tessedit_pageseg_mode: PSM.AUTO, user_defined_dpi: '300', debug_file: '/dev/null' })
  return {
    async read({ width, height, pixels }, rectangle) {
      const greymap = Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pixels])
      const { data: page } = await worker.recognize(greymap, { rectangle }, { text: false, blocks: true })
      return (page.blocks ?? []).flatMap(({ paragraphs }) => paragraphs.map(({ lines }) => lines))
    },
    stop: () => worker.terminate(),
  }
}
