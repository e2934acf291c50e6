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

export interface ProbeOptions {
  executable?: string
  /** The app stays open after the script, until this has settled. */
  whileOpen?: (pid: number) => Promise<unknown>
}

/** Starts an Electron app, runs `script` in its page as soon as there is one, and quits. No debugger is attached. */
export async function probeWindow(
  app: string,
  variables: NodeJS.ProcessEnv,
  script: string,
  { executable = process.execPath, whileOpen }: ProbeOptions = {},
): Promise<Probed> {
  const probe = join(scratchFolder(), 'probe.cjs')
  writeFileSync(
    probe,
    `const { app } = require('electron')
     app.once('web-contents-created', (_, contents) => contents.once('dom-ready', async () => {
       const result = await contents.mainFrame.executeJavaScript(${JSON.stringify(script)}).catch(() => app.exit(1))
       const at = Date.now()
       const cpuMs = app.getAppMetrics().reduce((sum, { cpu }) => sum + 1000 * cpu.cumulativeCPUUsage, 0)
       console.log('probed ' + JSON.stringify({ at, cpuMs, result: result ?? null }))
       process.stdin.on('end', () => app.quit()).resume()
     }))`,
  )
  const { ELECTRON_RUN_AS_NODE: _asNode, ...inherited } = process.env
  const args = ['-r', probe, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), app]
  const started = Date.now()
  const child = spawn(executable, args, {
    cwd: scratchFolder(),
    env: { ...inherited, ...variables },
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: 600_000,
  })
  const exited = once(child, 'exit')
  let line: string | undefined
  for await (const each of createInterface({ input: child.stdout })) {
    if (!each.startsWith('probed ') || child.pid === undefined) continue
    line = each
    await Promise.resolve(whileOpen?.(child.pid)).finally(() => child.stdin.end())
  }
  await exited
  if (line === undefined) throw new Error(`${app} ended without an answer from its page.`)
  const { at, ...reading } = readingSchema.parse(JSON.parse(line.slice('probed '.length)))
  return { milliseconds: at - started, ...reading }
}

/** The least that Electron can show. */
export function emptyApp(): string {
  const folder = scratchFolder()
  writeFileSync(join(folder, 'package.json'), '{ "main": "main.cjs" }')
  writeFileSync(join(folder, 'index.html'), '<!doctype html><p>Empty</p>')
  writeFileSync(
    join(folder, 'main.cjs'),
    `const { app, BrowserWindow } = require('electron')
     app.setPath('userData', __dirname + '/profile')
     app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadFile('index.html'))`,
  )
  return folder
}
