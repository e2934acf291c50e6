import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import { scratchFolder } from './data'

const readingSchema = z.object({ at: z.number(), cpuMs: z.number(), result: z.unknown() })

export interface Probed {
  /** From the spawning of the process to the end of the page's script. */
  milliseconds: number
  /** Of all of Electron's processes, up to then. */
  cpuMs: number
  result: unknown
}

/** Starts an Electron app, runs `script` in its page as soon as there is one, and quits. No debugger is attached. */
export async function probeWindow(app: string, variables: NodeJS.ProcessEnv, script: string): Promise<Probed> {
  const probe = join(scratchFolder(), 'probe.cjs')
  writeFileSync(
    probe,
    `const { app } = require('electron')
     app.once('web-contents-created', (_, contents) => contents.once('dom-ready', async () => {
       const result = await contents.mainFrame.executeJavaScript(${JSON.stringify(script)}).catch(() => app.exit(1))
       const at = Date.now()
       const cpuMs = app.getAppMetrics().reduce((sum, { cpu }) => sum + 1000 * cpu.cumulativeCPUUsage, 0)
       console.log('probed ' + JSON.stringify({ at, cpuMs, result: result ?? null }))
       app.quit()
     }))`,
  )
  const { ELECTRON_RUN_AS_NODE: _asNode, ...inherited } = process.env
  const args = ['-r', probe, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), app]
  const started = Date.now()
  const child = spawn(process.execPath, args, {
    cwd: scratchFolder(),
    env: { ...inherited, ...variables },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 180_000,
  })
  const exited = once(child, 'exit')
  const lines = await Array.fromAsync(createInterface({ input: child.stdout }))
  await exited
  const line = lines.find((each) => each.startsWith('probed '))
  if (line === undefined) throw new Error(`${app} ended without an answer from its page.`)
  const { at, ...reading } = readingSchema.parse(JSON.parse(line.slice('probed '.length)))
  return { milliseconds: at - started, ...reading }
}
