import { messageOf } from '@shared/errors'
import type { Encoder } from './bert/encoder'
import { type Job, jobSchema, type Reply } from './protocol'

async function work({ model, inputs, threads }: Job, loaded: Map<string, Encoder>): Promise<Reply> {
  let part: 'runtime' | 'model' = 'runtime'
  try {
    // Imported here because the runtime is an optional package, and its absence must be reported.
    const runtime = await import('./bert/encoder')
    part = 'model'
    const encoder = loaded.get(model.folder) ?? (await runtime.Encoder.load(model, threads))
    loaded.set(model.folder, encoder)
    const outputs = []
    for (const input of inputs) outputs.push(await encoder.run(input))
    return { type: 'done', outputs }
  } catch (error) {
    return { type: 'failed', part, reason: messageOf(error) }
  }
}

/** The parent sends one job at a time. */
function serve(): void {
  const loaded = new Map<string, Encoder>()
  process.on('message', (message) => {
    void work(jobSchema.parse(message), loaded).then((reply) => process.send?.(reply))
  })
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
  // Ctrl-C reaches the whole process group, and is the parent's to act on.
  process.on('SIGINT', () => undefined)
}

serve()
