import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseEnv } from 'node:util'
import { codeOf, messageOf, UserError } from '@shared/errors'
import type { Host } from './host'

/** The process's variables over those of a `.env` in `directory`. An empty variable counts as unset. */
export function readEnvironment(
  variables: NodeJS.ProcessEnv,
  directory: string,
  platform: NodeJS.Platform = process.platform,
): Host['env'] {
  const entries = [...Object.entries(readDotEnv(join(directory, '.env'))), ...Object.entries(variables)]
  // On Windows a name's case means nothing.
  const nameOf = (name: string): string => (platform === 'win32' ? name.toUpperCase() : name)
  return Object.fromEntries(entries.map(([name, value]) => [nameOf(name), value?.trim()]).filter(([, value]) => value))
}

export function dataFolderOf(env: Host['env'], platform: NodeJS.Platform): string {
  if (env.FOOTNOTE_HOME) return resolve(env.FOOTNOTE_HOME.replace(/^~(?=$|[\\/])/, homedir))
  if (platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Footnote')
  if (platform === 'win32') return join(env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), 'Footnote')
  return join(env.XDG_DATA_HOME ?? join(homedir(), '.local', 'share'), 'footnote')
}

/**
 * LangChain uploads every prompt, or prints it, if it finds one of these left over from other work. The two that only
 * say where traces go are kept, for when Settings switches tracing on.
 */
export function disableTracing(variables: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(variables)) {
    if (/^(LANGCHAIN_|LANGSMITH_(?!ENDPOINT$|PROJECT$))/i.test(name)) delete variables[name]
  }
}

function readDotEnv(path: string): NodeJS.Dict<string> {
  try {
    const bytes = readFileSync(path)
    // PowerShell's `>` writes UTF-16.
    return parseEnv(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes))
  } catch (error) {
    // A Python virtual environment is often a folder named .env.
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'EISDIR') return {}
    throw new UserError(`${path} could not be read (${messageOf(error)}). Fix its permissions, or remove it.`)
  }
}
