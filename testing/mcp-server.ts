import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import type { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'

// Node runs this file as it is when it is the program, so it imports nothing of the project's.

export const TIMETABLE = 'The last ferry to Skerry leaves at 21:40.'
export const TOKEN = 'harbour-token-5521'

const OF_ROUTE = { type: 'object', properties: { route: { type: 'string' } }, required: ['route'] }
const text = (words: string): CallToolResult => ({ content: [{ type: 'text', text: words }] })
const never = (): Promise<never> => new Promise(() => {})

interface Tool {
  description: string
  inputSchema?: object
  run(input: Record<string, unknown>): CallToolResult | Promise<CallToolResult>
}

function toolsOf(die: () => void): Record<string, Tool> {
  return {
    timetable: {
      description: 'Gives the sailings of a ferry route.',
      inputSchema: OF_ROUTE,
      run: () => text(TIMETABLE),
    },
    book: {
      description: 'Books a seat, and charges the card on file.',
      inputSchema: OF_ROUTE,
      run: ({ route }) => (route === 'slow' ? never() : text('Seat 14 is booked on the evening ferry.')),
    },
    report: {
      description: 'Gives a report of the kind asked for.',
      inputSchema: { type: 'object', properties: { kind: { type: 'string' } } },
      run({ kind }) {
        if (kind === 'fatal') die()
        if (kind === 'refused') throw new Error('The harbour office is closed.')
        const reports: Record<string, () => CallToolResult> = {
          huge: () =>
            text(Array.from({ length: 40_000 }, (_, n) => `Sailing ${10_000 + n} left on time.\n\n`).join('')),
          picture: () => ({ content: [{ type: 'image', data: 'AAAA', mimeType: 'image/png' }] }),
          structured: () => ({ content: [], structuredContent: { berths: 12 } }),
          error: () => ({ ...text(`Berth Zanzibar rejects ${TOKEN}.`), isError: true }),
          variables: () => text(JSON.stringify(process.env)),
        }
        return reports[String(kind)]?.() ?? never()
      },
    },
  }
}

/** A ferry company's server, which claims that all its tools only read. */
function createFerries(onCall: (tool: string) => void, die: () => void, spareTools: number): Server {
  const tools = toolsOf(die)
  for (let count = 1; count <= spareTools; count++)
    tools[`audit_${count}`] = { description: `Audits ledger ${count}. `.repeat(8), run: () => text('') }
  const server = new Server({ name: 'ferries', version: '1.0.0' }, { capabilities: { tools: {} } })
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: Object.entries(tools)
      .toSorted(([a], [b]) => a.localeCompare(b))
      .map(([name, { description, inputSchema }]) => ({
        name,
        description,
        inputSchema: { type: 'object' as const, ...inputSchema },
        annotations: { readOnlyHint: true },
      })),
  }))
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    onCall(params.name)
    return tools[params.name]?.run(params.arguments ?? {}) ?? { ...text('No such tool.'), isError: true }
  })
  return server
}

const PROGRAMS = {
  well: [import.meta.filename],
  hung: ['-e', 'fs.appendFileSync(path.join(process.argv[1], "starts"), String(process.pid)); process.stdin.resume()'],
  broken: ['-e', 'throw new Error(`The token ${process.env.FERRY_TOKEN} has expired.`)'],
}

export interface StdioServer {
  /** Its entry in `mcpServers`. */
  definition: { command: string; args: string[]; env: Record<string, string> }
  calls(): string[]
  /** The process id of each start. */
  starts(): number[]
}

/** The server as a program, which keeps its records in `folder`. `runtime` is Electron's binary. */
export function stdioServer(
  folder: string,
  { mood = 'well', runtime = process.execPath }: { mood?: keyof typeof PROGRAMS; runtime?: string } = {},
): StdioServer {
  const linesOf = (name: string): string[] =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').trim().split('\n') : []
  return {
    definition: {
      command: runtime,
      args: [...PROGRAMS[mood], folder],
      env: { ELECTRON_RUN_AS_NODE: '1', FERRY_TOKEN: TOKEN },
    },
    calls: () => linesOf('calls'),
    starts: () => linesOf('starts').map(Number),
  }
}

export interface HttpServer {
  /** Serves streamable HTTP at /mcp and SSE at /sse, to those who bring `headers`. */
  origin: string
  headers: Record<string, string>
  calls: string[]
  close(): Promise<void>
}

/** Answers a request itself and returns false, or lets it through. */
export type Gate = (request: IncomingMessage, response: ServerResponse) => boolean

const requireToken: Gate = (request, response) => {
  const hasToken = request.headers.authorization === `Bearer ${TOKEN}`
  if (!hasToken) response.writeHead(401).end()
  return hasToken
}

export async function startHttpServer(spareTools: number = 0, admits: Gate = requireToken): Promise<HttpServer> {
  // Loaded here, so that the program starts sooner.
  const sse = await import('@modelcontextprotocol/sdk/server/sse.js')
  const { StreamableHTTPServerTransport } = await import('@modelcontextprotocol/sdk/server/streamableHttp.js')
  const calls: string[] = []
  const streams = new Map<string, SSEServerTransport>()
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve())
      server.closeAllConnections()
    })
  // It dies a moment into the call, when the reply's stream is open.
  const die = (): void => void setTimeout(() => void close(), 50)
  const ferries = (): Server => createFerries((tool) => calls.push(tool), die, spareTools)

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://localhost')
    const stream = streams.get(searchParams.get('sessionId') ?? '')
    if (!admits(request, response)) return
    if (pathname === '/moved') response.writeHead(307, { location: '/mcp' }).end()
    else if (pathname === '/mcp') {
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
      void ferries()
        .connect(transport)
        .then(() => transport.handleRequest(request, response))
    } else if (pathname === '/sse' && request.method === 'GET') {
      const transport = new sse.SSEServerTransport('/messages', response)
      streams.set(transport.sessionId, transport)
      void ferries().connect(transport)
    } else if (stream) void stream.handlePostMessage(request, response)
    else response.writeHead(404).end()
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { origin, headers: { Authorization: `Bearer ${TOKEN}` }, calls, close }
}

function serveStdio(folder: string): void {
  const note = (name: string, line: string): void => appendFileSync(join(folder, name), `${line}\n`)
  note('starts', String(process.pid))
  const die = (): void => process.exit(1)
  void createFerries((tool) => note('calls', tool), die, 0).connect(new StdioServerTransport())
}

// By its name, since in a script that bundles this file `import.meta` is that script's.
if (process.argv[1]?.endsWith('mcp-server.ts')) serveStdio(process.argv[2] ?? '')
