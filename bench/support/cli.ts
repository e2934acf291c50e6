import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

/** Runs the built command line on this runtime, by default with no network and no local models, and returns what it printed. */
export function footnote(
  root: string,
  home: string,
  args: string[],
  variables: Record<string, string> = {},
): { stdout: string; stderr: string } {
  const env = {
    ...process.env,
    FOOTNOTE_HOME: home,
    FOOTNOTE_SEARCH: 'none',
    FOOTNOTE_LOCAL_MODELS: 'off',
    ...variables,
  }
  return spawnSync(process.execPath, [join(root, 'out/main/cli.js'), ...args], {
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  })
}
