import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

/** The fields that tests read. Any other is there too. */
export interface WireRequest {
  path: string
  headers: IncomingHttpHeaders
  body: {
    model: string
    messages: { role: string; content: unknown; tool_calls?: Record<string, unknown>[] }[]
    [field: string]: unknown
  }
}

export interface Answer {
  status?: number
  headers?: Record<string, string>
  /** A string is sent as it is, and anything else as JSON. */
  body?: unknown
  /** Written one by one, in place of a body. */
  pieces?: string[]
  /** What follows the pieces, in place of a clean end. */
  after?: 'cut' | 'silence'
  /** Written again and again during that silence. */
  keepAlive?: string
}

export type Behaviour = (request: WireRequest) => Answer | Promise<Answer>

export interface ProviderServer {
  address: string
  requests: WireRequest[]
  /** The most requests that were ever open at once. */
  mostAtOnce: number
  close(): Promise<void>
}

/** A provider on loopback, which the caller closes. */
export async function listenAsProvider(behave: Behaviour): Promise<ProviderServer> {
  let open = 0
  const server = createServer((incoming, response) => {
    provider.mostAtOnce = Math.max(provider.mostAtOnce, ++open)
    void text(incoming)
      .then((body) => {
        const request = { path: incoming.url ?? '', headers: incoming.headers, body: JSON.parse(body || '{}') }
        provider.requests.push(request)
        return behave(request)
      })
      .then((answer) => {
        open--
        return send(response, answer)
      })
      .catch(() => response.destroy())
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const provider: ProviderServer = {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    mostAtOnce: 0,
    close() {
      server.closeAllConnections()
      return new Promise((resolve) => server.close(() => resolve()))
    },
  }
  return provider
}

async function send(
  response: ServerResponse,
  { status = 200, headers, body, pieces, after, keepAlive }: Answer,
): Promise<void> {
  response.writeHead(status, { 'content-type': pieces ? 'text/event-stream' : 'application/json', ...headers })
  if (!pieces) return void response.end(typeof body === 'string' ? body : JSON.stringify(body))
  for (const piece of pieces) await new Promise((resolve) => response.write(piece, resolve))
  if (keepAlive) {
    const timer = setInterval(() => response.write(keepAlive), 50)
    response.on('close', () => clearInterval(timer))
  }
  if (after === 'cut') response.destroy()
  else if (after !== 'silence') response.end()
}

/** Gives these answers in order, and the last of them from then on. */
export function inTurn(...answers: Answer[]): Behaviour {
  return () => (answers.length > 1 ? answers.shift() : answers[0]) ?? {}
}

/** The usual error body, with a wait too short to slow a test. */
export function refusal(status: number, message: string, extra: object = {}): Answer {
  return { status, body: { error: { message, ...extra } }, headers: { 'retry-after-ms': '1' } }
}

export function event(data: object): string {
  return `data: ${JSON.stringify(data)}\n\n`
}

export function delta(change: object, finish_reason: string | null = null): string {
  return event({ object: 'chat.completion.chunk', choices: [{ index: 0, delta: change, finish_reason }] })
}

export const DONE = 'data: [DONE]\n\n'

/** An OpenAI-shaped stream, whose usage comes last in a chunk with no choices. */
export function says(content: string, finishReason: string = 'stop'): Answer {
  const words = (content.match(/[\s\S]{1,20}/g) ?? []).map((piece) => delta({ content: piece }))
  const usage = event({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 } })
  return { pieces: [delta({ role: 'assistant' }), ...words, delta({}, finishReason), usage, DONE] }
}

export function calls(name: string, args: object): Answer {
  const halves = JSON.stringify(args).match(/.{1,9}/g) ?? []
  return {
    pieces: [
      delta({ tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: { name, arguments: '' } }] }),
      ...halves.map((piece) => delta({ tool_calls: [{ index: 0, function: { arguments: piece } }] })),
      delta({}, 'tool_calls'),
      DONE,
    ],
  }
}

export function anthropicEvent(type: string, fields: object = {}): string {
  return `event: ${type}\n${event({ type, ...fields })}`
}

/** Each block is its opening, then its deltas. */
export function anthropicSays(blocks: [object, ...object[]][], stop_reason: string = 'end_turn'): Answer {
  return {
    pieces: [
      anthropicEvent('message_start', {
        message: { role: 'assistant', usage: { input_tokens: 100, output_tokens: 1 } },
      }),
      anthropicEvent('ping'),
      ...blocks.flatMap(([content_block, ...changes], index) => [
        anthropicEvent('content_block_start', { index, content_block }),
        ...changes.map((change) => anthropicEvent('content_block_delta', { index, delta: change })),
        anthropicEvent('content_block_stop', { index }),
      ]),
      anthropicEvent('message_delta', { delta: { stop_reason }, usage: { output_tokens: 20 } }),
      anthropicEvent('message_stop'),
    ],
  }
}

export function ollamaSays(...messages: object[]): Answer {
  const end = { done: true, done_reason: 'stop', prompt_eval_count: 100, eval_count: 20 }
  const lines = [...messages.map((message) => ({ message, done: false })), end]
  return {
    headers: { 'content-type': 'application/x-ndjson' },
    pieces: lines.map((line) => `${JSON.stringify(line)}\n`),
  }
}

/** A plain reply in the dialect that the request's path asks for. */
export function answers({ path }: WireRequest, words: string): Answer {
  if (path.endsWith('/api/chat')) return ollamaSays({ content: words })
  if (!path.endsWith('/v1/messages')) return says(words)
  return anthropicSays([
    [
      { type: 'text', text: '' },
      { type: 'text_delta', text: words },
    ],
  ])
}

/** What a request takes of a context or of a minute's allowance, its output allowance included. */
export function sizeOf({ body }: WireRequest, charactersPerToken: number = 4): number {
  const input = body.messages.reduce((sum, { content }) => sum + String(content).length, 0)
  return Math.ceil(input / charactersPerToken) + Number(body.max_tokens ?? body.max_completion_tokens ?? 0)
}
