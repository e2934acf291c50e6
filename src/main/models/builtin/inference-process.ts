import { dirname } from 'node:path'
import { messageOf } from '@shared/errors'
import type { Engine } from './engine'
import { type Ending, type Job, jobSchema, type Note } from './protocol'

function tell(note: Note): void {
  process.send?.(note)
}

function progress(text: string): void {
  tell({ type: 'progress', text })
}

async function load(job: Job): Promise<Engine | Ending> {
  let part: 'runtime' | 'model' = 'runtime'
  try {
    // Imported here because the package is optional, and its absence must be reported.
    const { Engine, openLlama } = await import('./engine')
    const llama = await openLlama(job.useGpu)
    part = 'model'
    return await Engine.load(llama, job, progress)
  } catch (error) {
    return { type: 'unloadable', part, reason: messageOf(error) }
  }
}

/** One process serves one file: the parent starts another for the next. */
function serve(): void {
  // node-llama-cpp imports the `electron` package, which downloads a binary unless told where one is.
  process.env.ELECTRON_OVERRIDE_DIST_PATH ??= dirname(process.execPath)
  let loading: Promise<Engine | Ending> | undefined
  process.on('message', (message) => {
    const job = jobSchema.parse(message)
    loading ??= load(job)
    loading
      .then((engine) => ('type' in engine ? engine : engine.generate(job, progress)))
      .then(tell, (error: unknown) => tell({ type: 'failed', reason: messageOf(error) }))
  })
  // llama.cpp works on other threads, so this one is free to notice. `exit` would wait for them.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
  // Ctrl-C reaches the whole process group, and is the parent's to act on.
  process.on('SIGINT', () => undefined)
}

serve()
