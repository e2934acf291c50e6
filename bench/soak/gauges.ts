import type { FootnoteWindow } from '../../e2e/support/footnote-window'
import { memoryOf } from '../support/memory'
import { countDescriptors } from '../support/processes'

const MB = 1024 * 1024

export interface Gauges {
  megabytes: Record<string, number>
  counts: Record<string, number>
}

/** What the main process and the page hold once their garbage has been collected. */
export async function readGauges({ app, page }: FootnoteWindow): Promise<Gauges> {
  const main = await app.evaluate(({ app, BrowserWindow, ipcMain, Menu }) => {
    const { queryObjects } = process.getBuiltinModule('node:v8')
    const timer = setTimeout(() => undefined)
    clearTimeout(timer)
    const windows = BrowserWindow.getAllWindows()
    const emitters: NodeJS.EventEmitter[] = [process, app, ipcMain, ...windows, ...windows.map((w) => w.webContents)]
    return {
      pid: process.pid,
      pagePid: windows[0]?.webContents.getOSProcessId() ?? 0,
      // Each count collects the garbage first, and also finds timers that keep no process alive.
      timers: queryObjects(timer.constructor, { format: 'count' }),
      signals: queryObjects(AbortSignal, { format: 'count' }),
      menus: queryObjects(Menu, { format: 'count' }),
      listeners: emitters.flatMap((each) => each.eventNames().flatMap((name) => each.listeners(name))).length,
      heap: process.memoryUsage().heapUsed,
    }
  })
  const session = await page.context().newCDPSession(page)
  // The second pass frees the DOM nodes that the first let go of.
  for (let pass = 0; pass < 2; pass++) await session.send('HeapProfiler.collectGarbage')
  const { usedSize } = await session.send('Runtime.getHeapUsage')
  const { nodes, jsEventListeners } = await session.send('Memory.getDOMCounters')
  const shown = await page.evaluate<number>(
    '{ const walker = document.createTreeWalker(document); let n = 0; while (walker.nextNode()) n++; n }',
  )
  await session.detach()
  return {
    megabytes: {
      'main heap': main.heap / MB,
      'page heap': usedSize / MB,
      'main RSS': memoryOf(main.pid),
      'page RSS': memoryOf(main.pagePid),
    },
    counts: {
      'main timers': main.timers,
      'main abort signals': main.signals,
      'main menus': main.menus,
      'main listeners': main.listeners,
      'main descriptors': countDescriptors(main.pid),
      'page listeners': jsEventListeners,
      'page nodes outside the document': nodes - shown,
    },
  }
}
