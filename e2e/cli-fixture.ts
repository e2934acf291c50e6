import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { test as base, expect } from '@playwright/test'
import { type ScriptedModel, startScriptedModel } from '../testing/scripted-model'
import { startWebServer, type WebServer } from '../testing/web-server'
import { PAGES } from './support/pages'

const LAUNCHER = join(import.meta.dirname, '../bin/footnote.js')
export const SAMPLE = join(import.meta.dirname, '../resources/sample')

interface Outcome {
  status: number | null
  stdout: string
  stderr: string
}

/** The command line as a script meets it: no terminal, no display, and a data folder of its own. */
class Cli {
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
  readonly launchers: ChildProcessWithoutNullStreams[] = []

  constructor(root: string) {
    const unwanted = /^(FOOTNOTE_|OPENAI_|TAVILY_|BRAVE_|SEARXNG_|FORCE_COLOR$|DISPLAY$|WAYLAND_DISPLAY$)/
    this.env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !unwanted.test(name)))
    this.env.FOOTNOTE_HOME = join(root, 'home')
    // No test may reach a real search engine.
    this.env.FOOTNOTE_SEARCH = 'none'
    this.cwd = join(root, 'work')
    this.makeFolder('.')
  }

  makeFolder(path: string): void {
    mkdirSync(join(this.cwd, path), { recursive: true })
  }

  write(path: string, content: string | Uint8Array): void {
    this.makeFolder(dirname(path))
    writeFileSync(join(this.cwd, path), content)
  }

  start(...args: string[]): { launcher: ChildProcessWithoutNullStreams; outcome: Promise<Outcome> } {
    const launcher = spawn(process.execPath, [LAUNCHER, ...args], { cwd: this.cwd, env: this.env })
    this.launchers.push(launcher)
    const output = { stdout: '', stderr: '' }
    launcher.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text))
    launcher.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text))
    const outcome = new Promise<Outcome>((resolve) => launcher.on('close', (status) => resolve({ status, ...output })))
    return { launcher, outcome }
  }

  run(...args: string[]): Promise<Outcome> {
    return this.start(...args).outcome
  }

  /** Runs with `--json`, expects this exit status, and parses the whole of standard output. */
  async json(expectedStatus: number, ...args: string[]) {
    const { status, stdout, stderr } = await this.run(...args, '--json')
    expect(status, stderr).toBe(expectedStatus)
    return JSON.parse(stdout)
  }
}

/** Commands use a model only in a test that asks for `model`, and a search engine only in one that asks for `web`. */
export const test = base.extend<{ cli: Cli; model: ScriptedModel; web: WebServer }>({
  async cli({}, use) {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'footnote-cli-')))
    const cli = new Cli(root)
    await use(cli)
    for (const launcher of cli.launchers) launcher.kill('SIGKILL')
    rmSync(root, { recursive: true, maxRetries: 5 })
  },
  async model({ cli }, use) {
    const model = await startScriptedModel()
    Object.assign(cli.env, model.env)
    await use(model)
    await model.close()
  },
  async web({ cli }, use) {
    const web = await startWebServer({ pages: PAGES })
    Object.assign(cli.env, web.env)
    await use(web)
    await web.close()
  },
})
