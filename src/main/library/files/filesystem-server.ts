import { isUtf8 } from 'node:buffer'
import { readdir, readFile, realpath } from 'node:fs/promises'
import type { DynamicStructuredTool } from '@langchain/core/tools'
import type { MCPAdapter } from '@langchain/mcp-adapters'
import { z } from 'zod'
import { messageOf } from '@shared/errors'
import type { Host } from '../../platform/host'
import { bytesOfPath, isWithin, nameOfBytes, UNDECODED } from '../../platform/paths'
import { timeLimit, untilAborted } from '../../platform/time'

/** The server has no read-only switch, so its other tools are dropped as soon as they are listed. */
const READ_ONLY_TOOLS = ['list_directory', 'get_file_info', 'read_media_file'] as const
type ToolName = (typeof READ_ONLY_TOOLS)[number]

/** A file crosses the pipe twice, in base64. Above this that slows indexing, and near 4 MB it overflows the client. */
export const LARGEST_SERVED_BYTES = 64 * 1024

/** Far deeper than people file things. Each level slows every path below it, and a runaway copy makes hundreds. */
export const DEEPEST_FOLDER = 50

/**
 * How often one call may restart the server. What killed it, such as a shortage of memory, may kill the next one too.
 */
const RESTARTS = 4
/** A time limit for starting: the MCP client would wait for ever on a server that dies during the handshake. */
const START_MS = 20_000

const refusalSchema = z.object({ result: z.object({ content: z.tuple([z.object({ text: z.string() })]) }) })
const mediaSchema = z.tuple([z.object({ data: z.string() })])

/** The server said no, as opposed to dying. */
export class RefusedError extends Error {}

interface DirectoryEntry {
  name: string
  isDirectory: boolean
  /** Its name is in Latin-1, and another entry has the same one in UTF-8. */
  isShadowed?: boolean
}

interface Connection {
  adapter: MCPAdapter
  tools: Map<string, DynamicStructuredTool>
}

/** The official MCP filesystem server on one folder. It starts at the first call, and again if it has died. */
export class FilesystemServer {
  private connection: Promise<Connection> | null = null
  private isClosed = false

  constructor(
    private readonly host: Pick<Host, 'commandFor'>,
    readonly folder: string,
    private readonly startMs: number = START_MS,
  ) {}

  async list(path: string): Promise<DirectoryEntry[]> {
    const bytes = await bytesOfPath(path)
    if (bytes !== path) return this.unserved(bytes, listByBytes)
    const listing = z.string().parse(await this.call('list_directory', { path }))
    if (listing.includes(UNDECODED)) return this.unserved(path, listByBytes)
    // Split at the markers, since a name may hold a line break.
    return listing
      .split(/\n(?=\[(?:DIR|FILE)\] )/)
      .filter((line) => line !== '')
      .map((line) => ({ name: line.slice(line.indexOf(' ') + 1), isDirectory: line.startsWith('[DIR]') }))
  }

  /** Rejects unless the path, with its links followed, lies inside the folder. */
  async admit(path: string): Promise<void> {
    const bytes = await bytesOfPath(path)
    await (bytes === path ? this.call('get_file_info', { path }) : this.unserved(bytes, async () => undefined))
  }

  /** The bytes as they are: the server's text tool would decode every encoding as UTF-8. */
  async read(path: string): Promise<Buffer<ArrayBuffer>> {
    const bytes = await bytesOfPath(path)
    if (bytes !== path) return this.unserved(bytes, (real) => readFile(real))
    const [{ data }] = mediaSchema.parse(await this.call('read_media_file', { path }))
    return Buffer.from(data, 'base64')
  }

  /** Closing is final, so that an interrupted call cannot start a server that nobody would stop. */
  close(): Promise<void> {
    this.isClosed = true
    return this.disconnect()
  }

  /**
   * Bypasses the server for a name that is not UTF-8, which MCP cannot carry. The real path must still lie inside the
   * folder.
   */
  private async unserved<Result>(path: string | Buffer, use: (real: Buffer) => Promise<Result>): Promise<Result> {
    try {
      const [real, root] = [await realpath(path, 'buffer'), await realpath(await bytesOfPath(this.folder), 'buffer')]
      if (!isWithin(real.toString('latin1'), root.toString('latin1'))) throw new Error('Access denied')
      return await use(real)
    } catch (error) {
      throw new RefusedError(messageOf(error))
    }
  }

  private async disconnect(): Promise<void> {
    const connection = this.connection
    this.connection = null
    await connection?.then(({ adapter }) => adapter.close()).catch(() => undefined)
  }

  private async call(name: ToolName, args: Record<string, unknown>, restarts: number = RESTARTS): Promise<unknown> {
    if (this.isClosed) throw new Error('The file server has been closed.')
    const connection = (this.connection ??= this.connect())
    try {
      const tool = (await connection).tools.get(name)
      if (!tool) throw new Error(`it has no ${name} tool`)
      return await tool.invoke(args)
    } catch (error) {
      const { ToolException } = await import('@langchain/mcp-adapters')
      const refusal = refusalSchema.safeParse(error)
      if (error instanceof ToolException && refusal.success) throw new RefusedError(refusal.data.result.content[0].text)
      // Several calls fail together when it dies, and only the first may discard the connection.
      if (this.connection === connection) await this.disconnect()
      if (restarts > 0) return this.call(name, args, restarts - 1)
      throw new Error(`The file server failed: ${messageOf(error)}`, { cause: error })
    }
  }

  private async connect(): Promise<Connection> {
    const { command, args, env } = this.host.commandFor('filesystem-server')
    const { MCPAdapter } = await import('@langchain/mcp-adapters')
    const adapter = new MCPAdapter({
      // Left to negotiate, the client would first spawn a second server to probe for a newer protocol.
      servers: { folder: { mode: 'legacy', command, args: [...args, this.folder], env, stderr: 'ignore' } },
      prefixToolNameWithServerName: false,
      outputHandling: 'content',
    })
    const listed = await untilAborted(adapter.listTools(), timeLimit(this.startMs)).catch((error: unknown) => {
      void adapter.close().catch(() => undefined)
      throw error
    })
    const tools = listed.filter((tool) => READ_ONLY_TOOLS.some((name) => name === tool.name))
    return { adapter, tools: new Map(tools.map((tool) => [tool.name, tool])) }
  }
}

async function listByBytes(directory: Buffer): Promise<DirectoryEntry[]> {
  const entries = await readdir(directory, { encoding: 'buffer', withFileTypes: true })
  const names = new Set(entries.map(({ name }) => name.toString()))
  return entries.map((entry) => {
    const isShadowed = !isUtf8(entry.name) && names.has(nameOfBytes(entry.name))
    const name = nameOfBytes(entry.name) + (isShadowed ? ' (Latin-1)' : '')
    return { name, isDirectory: entry.isDirectory(), isShadowed }
  })
}

/** A watched folder needs its server only now and then, and each is a process. */
const IDLE_MS = 20_000

interface Entry {
  server: FilesystemServer
  users: number
  idle?: NodeJS.Timeout
}

/** A server for each folder in use. The last one stays a little while, or until another folder is wanted. */
export class FolderServers {
  private readonly servers = new Map<string, Entry>()

  constructor(private readonly host: Pick<Host, 'commandFor'>) {}

  async use<Result>(folder: string, work: (server: FilesystemServer) => Promise<Result>): Promise<Result> {
    const isNew = !this.servers.has(folder)
    const entry = this.servers.get(folder) ?? { server: new FilesystemServer(this.host, folder), users: 0 }
    this.servers.set(folder, entry)
    entry.users += 1
    try {
      if (isNew) await this.stopIdle()
      return await work(entry.server)
    } finally {
      entry.users -= 1
      clearTimeout(entry.idle)
      entry.idle = setTimeout(
        () => void this.closeWhere((other) => other === entry && entry.users === 0),
        IDLE_MS,
      ).unref()
    }
  }

  stopIdle(): Promise<void> {
    return this.closeWhere(({ users }) => users === 0)
  }

  close(): Promise<void> {
    return this.closeWhere(() => true)
  }

  private async closeWhere(shouldClose: (entry: Entry) => boolean): Promise<void> {
    const closing = [...this.servers].filter(([, entry]) => shouldClose(entry))
    for (const [folder] of closing) this.servers.delete(folder)
    await Promise.all(closing.map(([, { server }]) => server.close()))
  }
}
