import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { UserError } from '@shared/errors'
import { freeBytes } from './files'

/** Starts the app as `frontends/desktop/printer.ts`. Its value is the folder that holds the files below. */
export const PRINT_SWITCH = 'footnote-print'
export const PRINT_FILES = { page: 'page.html', pdf: 'page.pdf' }
export const PRINT_DEADLINE_MS = 120_000
const BYTES_TO_PRINT = 50e6

/**
 * Prints in an Electron of its own, for the window and the command line alike: the latter runs as Node, with no
 * browser to print from, and may have no display. It works in `outFolder` where the temporary disk is full.
 */
export async function printPdf(appRoot: string, html: string, outFolder?: string): Promise<Uint8Array> {
  const hasRoom = existsSync(tmpdir()) && freeBytes(tmpdir()) > BYTES_TO_PRINT
  const parent = hasRoom ? tmpdir() : (outFolder ?? tmpdir())
  const folder = await mkdtemp(join(parent, 'footnote-print-'))
  try {
    await writeFile(join(folder, PRINT_FILES.page), html)
    await runPrinter([appRoot, `--${PRINT_SWITCH}=${folder}`, ...chromiumSwitches()])
    return await readFile(join(folder, PRINT_FILES.pdf))
  } finally {
    // Chromium's own children may still be writing to its profile.
    await rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => undefined)
  }
}

function chromiumSwitches(): string[] {
  // Chromium refuses to sandbox root.
  const isUnsandboxed = process.getuid?.() === 0 || process.argv.includes('--no-sandbox')
  return [
    '--disable-gpu',
    ...(process.platform === 'linux' ? ['--ozone-platform=headless'] : []),
    ...(isUnsandboxed ? ['--no-sandbox'] : []),
  ]
}

function runPrinter(args: string[]): Promise<void> {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, { env, timeout: PRINT_DEADLINE_MS, killSignal: 'SIGKILL' }, (error, _out, log) => {
      if (error === null) return resolve()
      const cause = error.killed
        ? 'It took too long.'
        : log.trim().split('\n').at(-1) || `Electron ended with ${error.signal ?? error.code}.`
      reject(
        new UserError(`The PDF could not be made. ${cause}\nExport a web page instead, and print that from a browser.`),
      )
    })
  })
}
