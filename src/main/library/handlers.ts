import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { Handlers } from '@shared/ipc'
import type { Host } from '../host'
import { inspectPath } from './inspect-path'

const sampleSchema = z.object({ name: z.string(), questions: z.array(z.string()) })

export function libraryHandlers(host: Pick<Host, 'resources'>): Handlers<'inspectPaths' | 'getSample'> {
  return {
    inspectPaths: ({ paths }) => Promise.all(paths.map(inspectPath)),
    async getSample() {
      const root = join(host.resources, 'sample')
      const sample = sampleSchema.parse(JSON.parse(await readFile(join(root, 'sample.json'), 'utf8')))
      return { ...sample, folder: join(root, 'documents') }
    },
  }
}
