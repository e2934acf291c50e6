import { execFile } from 'node:child_process'
import type { Host } from '../../platform/host'

const DEADLINE_MS = 5_000

/**
 * An app that the Finder or a desktop's menu starts gets a bare PATH, without the folders of Homebrew, nvm or uv. The
 * user's shell knows them. Null where the app's own PATH is as good, or the shell does not say.
 */
export function loginPathOf(variables: Host['env'], platform: NodeJS.Platform): Promise<string | null> {
  const { SHELL: shell, TERM: terminal } = variables
  if (platform === 'win32' || terminal || !shell) return Promise.resolve(null)
  return new Promise((resolve) => {
    const options = { env: variables, timeout: DEADLINE_MS, killSignal: 'SIGKILL' } as const
    // Shells differ in how they write a variable, and their start-up files may print anything first.
    const child = execFile(shell, ['-ilc', 'echo; /usr/bin/env'], options, (_, output) =>
      resolve([...output.matchAll(/^PATH=(.+)$/gm)].at(-1)?.[1] ?? null),
    )
    child.stdin?.end()
  })
}
