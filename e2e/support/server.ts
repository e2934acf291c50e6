import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { join, relative } from 'node:path'
import { findElectron } from '../../scripts/setup/electron.js'
import { serverCommand } from '../../scripts/setup/langgraph.js'
import { ROOT } from '../../scripts/setup/paths.js'
import type { Cli } from './cli'

export interface Server {
  url: string
  output(): string
  /** Settles once the server and every process that shares its output have ended. */
  stop(): Promise<void>
}

/** LangGraph's server as `npm run studio` starts it, with the variables and the data folder of `cli`. */
export async function startServer(cli: Cli): Promise<Server> {
  // The server keeps its threads beside its configuration, so it gets a copy that points back here.
  const back = relative(cli.cwd, ROOT).replaceAll('\\', '/')
  cli.write('langgraph.json', readFileSync(join(ROOT, 'langgraph.json'), 'utf8').replaceAll('"./', `"${back}/`))

  const port = await freePort()
  const { args, env } = serverCommand(['--port', String(port), '--config', join(cli.cwd, 'langgraph.json')], cli.env)
  const child = spawn(findElectron()!.executable, args, { cwd: ROOT, env })
  const closed = once(child, 'close')
  let output = ''
  await new Promise<void>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        output += text
        if (output.includes('Server running at')) resolve()
      })
    }
    void closed.then(() => reject(new Error(`The server did not start:\n${output}`)))
  })
  return {
    url: `http://127.0.0.1:${port}`,
    output: () => output,
    async stop() {
      child.kill()
      await closed
    },
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), 'close')
  return port
}
