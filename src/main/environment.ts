import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import { codeOf, messageOf, UserError } from '@shared/errors'
import { absolutePath } from './absolute-path'
import type { Host } from './host'
import { OWN_VARIABLES } from './variables'

/** The process's variables over Footnote's own in a `.env` in `directory`. */
export function readEnvironment(
  variables: NodeJS.ProcessEnv,
  directory: string,
  platform: NodeJS.Platform = process.platform,
): Pick<Host, 'env' | 'home' | 'isHomeFromDotEnv'> {
  const given = Object.fromEntries(entriesOf(variables, platform))
  const written = entriesOf(readDotEnv(join(directory, '.env')), platform)
  const env = { ...Object.fromEntries(written.filter(([name]) => OWN_VARIABLES.includes(name))), ...given }
  if (!/^(?:download|off)$/i.test(env.FOOTNOTE_LOCAL_MODELS ?? 'off'))
    throw new UserError(
      `FOOTNOTE_LOCAL_MODELS is “${env.FOOTNOTE_LOCAL_MODELS}”. Set it to download or off, or unset it.`,
    )
  return { env, home: dataFolderOf(env, platform), isHomeFromDotEnv: env.FOOTNOTE_HOME !== given.FOOTNOTE_HOME }
}

/** An empty variable counts as unset, and on Windows a name's case means nothing. */
function entriesOf(variables: NodeJS.Dict<string>, platform: NodeJS.Platform): [name: string, value: string][] {
  return Object.entries(variables).flatMap(([name, value]) =>
    value?.trim() ? [[platform === 'win32' ? name.toUpperCase() : name, value.trim()]] : [],
  )
}

function dataFolderOf(env: Host['env'], platform: NodeJS.Platform): string {
  if (env.FOOTNOTE_HOME) return absolutePath(env.FOOTNOTE_HOME)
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
