import { type ChildProcessWithoutNullStreams, spawn, type SpawnOptionsWithoutStdio } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from '@playwright/test'
import { environmentIn } from './launch'

const LAUNCHER = join(import.meta.dirname, '../../bin/footnote.js')

export type Spawn = (args: string[], options: SpawnOptionsWithoutStdio) => ChildProcessWithoutNullStreams

const fromCheckout: Spawn = (args, options) => spawn(process.execPath, [LAUNCHER, ...args], options)

interface Outcome {
  status: number | null
  stdout: string
  stderr: string
}

/** The command line as a script meets it: no terminal, no display, and a data folder of its own. */
export class Cli {
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
  private readonly launchers: ChildProcessWithoutNullStreams[] = []

  constructor(
    root: string,
    private readonly spawnCommand: Spawn = fromCheckout,
  ) {
    const { FORCE_COLOR: _colour, DISPLAY: _x11, ...env } = environmentIn(root)
    this.env = env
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
    const launcher = this.spawnCommand(args, { cwd: this.cwd, env: this.env })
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

  killAll(): void {
    for (const launcher of this.launchers) launcher.kill('SIGKILL')
  }

  /** Runs with `--json`, expects this exit status, and parses the whole of standard output. */
  async json(expectedStatus: number, ...args: string[]) {
    const { status, stdout, stderr } = await this.run(...args, '--json')
    expect(status, stderr).toBe(expectedStatus)
    return JSON.parse(stdout)
  }
}
