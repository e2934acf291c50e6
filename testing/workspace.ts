import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { Host } from '../src/main/platform/host'
import { Driver } from './driver'
import { startScriptedModel, type Script, type ScriptedModel } from './scripted-model'
import { forkWarm } from './warm-parsers'

/** A folder that is removed when the test ends. */
export function makeFolder(files: Record<string, string | Uint8Array> = {}): string {
  // Only the native call expands the short names in Windows' temporary folder.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'footnote-test-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

/** The real workspace, with its real child processes, on a data folder of its own. */
export function openFootnote(overrides: Partial<Host> = {}): Driver {
  const driver = new Driver({ home: overrides.home ?? makeFolder(), fork: forkWarm, ...overrides })
  onTestFinished(() => driver.workspace.close())
  return driver
}

export async function startModel(script?: Script): Promise<ScriptedModel> {
  const model = await startScriptedModel(script)
  onTestFinished(() => model.close())
  return model
}
