import { Console } from 'node:console'
import { once } from 'node:events'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { prepareServer } from '../../mcp-server/server'
import { stoppable } from '../follow-run'
import { selectionOf, type SourceOptions } from '../lookup'
import { EXIT, tell, UsageError, type ExitStatus } from '../output'
import { withWorkspace } from '../with-workspace'

interface Options extends SourceOptions<string[]> {
  web?: boolean
  maxCost?: number
}

export function run({ web = false, maxCost = 0, ...options }: Options): Promise<ExitStatus> {
  // Standard output is the protocol's, whatever a library logs.
  globalThis.console = new Console(process.stderr)
  return withWorkspace(async (workspace) => {
    const selection = await selectionOf(workspace, options)
    if (selection === null && !web)
      throw new UsageError('Say what it may use: --folder DIR, --project NAME, --zotero DIR or --web.')
    const createServer = await prepareServer(workspace, { selection: selection ?? {}, web, maxCostUsd: maxCost })
    return stoppable(async (signal) => {
      const serving = serveStdio(createServer, { onerror: ({ message }) => tell(message) })
      // The transport pauses its input when it closes, as on a broken pipe.
      await Promise.race(['end', 'close', 'pause'].map((name) => once(process.stdin, name, { signal }))).catch(() => {})
      await serving.close()
      return EXIT.done
    })
  })
}
