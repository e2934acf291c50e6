import { Worker } from 'node:worker_threads'
import { PROGRESS } from './parser-child'
import { readDocumentAt } from './read-document'
import { parseRequestSchema } from './types'

const PROGRESS_INTERVAL_MS = 1000

/** Runs on a thread of its own, since a reader stuck in a loop would never notice the parent's death. */
const WATCHDOG = `
  const parent = process.ppid
  setInterval(() => {
    try {
      process.kill(parent, 0)
      if (process.ppid === parent) return
    } catch {}
    process.kill(process.pid, 'SIGKILL')
  }, 1000)`

// Standard output may be the parent's, which is reserved for results, and libraries print warnings there.
process.stdout.write = (): boolean => true
// Libraries leave promises of their own unhandled on damaged files; a reader sees the same errors where they matter.
process.on('unhandledRejection', () => undefined)
process.on('disconnect', () => process.exit())
new Worker(WATCHDOG, { eval: true }).unref()

process.on('message', (message) => {
  let reported = performance.now()
  const onProgress = (): void => {
    if (performance.now() - reported < PROGRESS_INTERVAL_MS) return
    reported = performance.now()
    process.send?.(PROGRESS)
  }
  void readDocumentAt(parseRequestSchema.parse(message), onProgress).then((outcome) => process.send?.(outcome))
})
