import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import { dirname, join } from 'node:path'
import { chromium } from '@playwright/test'
import { Cli, type Spawn } from '../support/cli'
import { test as base, expect } from '../support/fixtures'
import { FootnotePage } from '../support/footnote-page'
import { environmentIn, type Variables } from '../support/launch'

interface PackagedApp {
  window: FootnotePage
  /** All that it has written to standard error. */
  log: () => string
  rendererIds: () => Promise<number[]>
  kill: () => Promise<void>
}

interface Fixtures {
  /** The `footnote` command that the package holds. */
  cli: Cli
  open: (variables?: Variables, switches?: string[]) => Promise<PackagedApp>
}

function program(): string {
  const path = process.env.PACKAGED_PROGRAM
  if (!path) throw new Error('Run these tests with "npm run test:package -- PROGRAM".')
  return path
}

const spawnCommand: Spawn = (args, options) => {
  const bin = join(dirname(program()), process.platform === 'darwin' ? '../Resources/bin' : 'resources/bin')
  if (process.platform !== 'win32') return spawn(join(bin, 'footnote'), args, options)
  return spawn([join(bin, 'footnote.cmd'), ...args].map((word) => `"${word}"`).join(' '), { ...options, shell: true })
}

async function kill(child: ChildProcessWithoutNullStreams): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return
  child.kill('SIGKILL')
  // Its own children hold the same pipes, and write to the data folder until they too have gone.
  child.stdout.resume()
  await once(child, 'close')
}

export const test = base.extend<Fixtures>({
  cli: async ({ scratch }, provide) => {
    const cli = new Cli(scratch, spawnCommand)
    await provide(cli)
    cli.killAll()
  },

  // Playwright's own launcher needs --inspect, which a fuse refuses. Chromium's port reaches the page alone.
  open: async ({ scratch, display, cli }, provide) => {
    const children: ChildProcessWithoutNullStreams[] = []
    await provide(async (variables = {}, switches = []) => {
      const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : []
      const child = spawn(program(), ['--remote-debugging-port=0', ...asRoot, ...switches], {
        cwd: scratch,
        env: { ...environmentIn(scratch), ...display.env, ...variables },
      })
      children.push(child)
      let log = ''
      child.stderr.on('data', (text) => (log += text))
      const listening = /DevTools listening on (\S+)\s/
      await expect.poll(() => log).toMatch(listening)

      const browser = await chromium.connectOverCDP(listening.exec(log)?.[1] ?? '')
      const pages = () => browser.contexts().flatMap((context) => context.pages())
      await expect.poll(() => pages().map((page) => page.url())).toEqual([expect.stringContaining('footnote:')])
      const rendererIds = async () => {
        const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo')
        return processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id)
      }
      return { window: new FootnotePage(pages()[0]!, cli), log: () => log, rendererIds, kill: () => kill(child) }
    })
    await Promise.all(children.map(kill))
  },
})

export { expect }
