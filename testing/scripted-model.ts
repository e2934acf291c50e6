import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { cooperate } from './cooperative-model'
import { faultIn } from './wire-rules'

/** The parts that a request can ask the model to play, by how its system prompt opens. */
const OPENINGS = {
  clarify: 'You decide whether',
  brief: 'You turn a question into a research brief',
  supervisor: 'You supervise',
  analyst: 'You are a document analyst',
  web: 'You are a web researcher',
  conclude: 'You sum up',
  writer: 'You write a research report',
  outline: 'You outline',
  section: 'You write one section',
  frame: 'You finish a long',
  judge: 'You check whether',
  claims: 'You sort the sentences',
  repair: 'You repair',
  change: 'You change one passage',
  additions: 'You bring a research report up to date',
  critic: 'You review',
  gaps: 'You find the gaps',
  ask: 'You answer questions',
  wrapUp: 'You answer a question from',
  memory: 'You keep the memory',
  handoff: 'You explain a handoff',
  article: 'You write an article',
  editor: 'You edit an article',
  seo: 'You prepare an article',
  columns: 'You design an evidence table',
  cells: 'You fill in one row',
  grader: 'You grade a research report',
  briefJudge: 'You compare a research brief',
  test: 'You are being tested',
}
export type Role = keyof typeof OPENINGS

export interface WireMessage {
  role: string
  content: string | null
  /** Taken out of `content` by `withImagesApart`, in base64. */
  images?: string[]
  tool_call_id?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
}

export interface WireBody {
  model: string
  messages: WireMessage[]
  tools?: { function: { name: string } }[]
  [field: string]: unknown
}

export interface ModelRequest {
  role: Role
  /** How many replies the conversation holds already. */
  turn: number
  /** Every message but the system's, joined. */
  text: string
  body: WireBody
  authorization: string | undefined
}

export interface ScriptedReply {
  text?: string
  json?: unknown
  /** A string as `args` is sent as it is, valid or not. */
  tools?: { name: string; args: unknown }[]
  finishReason?: string
  /** Keeps to the request's output limit, as a real server does. */
  obeysLimit?: boolean
  /** Waits this long after each piece of the text, as a model that is still thinking of the next does. */
  paceMs?: number
  /** Sends half of the text, and the rest once this settles. */
  pauseMidway?: Promise<unknown>
  /** Sends half of the text, then this as an error event, or cuts the connection. */
  breakMidway?: 'cut' | { message: string }
  /** Answers with this in place of a stream. */
  error?: { status: number; body: unknown; headers?: Record<string, string> }
}

/** Chooses by the request alone. Returning nothing leaves the reply to a model that does as it is asked. */
export type Script = (request: ModelRequest) => ScriptedReply | undefined | Promise<ScriptedReply | undefined>

export interface ScriptedModel {
  baseUrl: string
  /** The variables that point Footnote at this server. */
  env: Record<string, string>
  /** Every request received, answered or not. */
  requests: ModelRequest[]
  count(role: Role): number
  /** The longest chain of answered requests in which each arrived after the one before it was answered. */
  callsInSequence: number
  /** What a provider would charge for: every request that began to stream, finished or not. */
  billed: { inputTokens: number; outputTokens: number }
  script: Script
  close(): Promise<void>
}

const CHARACTERS_PER_TOKEN = 4

export const API_KEY = 'sk-scripted-0123456789'

/** A reply that never comes, to hold a run at one call. */
export const NEVER = new Promise<never>(() => {})

/** An OpenAI-compatible server on loopback. It refuses a malformed request and any key but `API_KEY`, and accepts none. */
export async function startScriptedModel(script: Script = () => undefined): Promise<ScriptedModel> {
  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error: unknown) => {
      sendError(response, { status: 500, body: { error: { message: `The script threw: ${String(error)}` } } })
    })
  })

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.method !== 'POST' || incoming.url !== '/v1/chat/completions') {
      return sendError(response, { status: 404, body: { error: { message: 'Unknown URL' } } })
    }
    const request = describe((await json(incoming)) as WireBody, incoming.headers.authorization)
    model.requests.push(request)
    if (request.authorization !== undefined && request.authorization !== `Bearer ${API_KEY}`) {
      const message = `Incorrect API key provided: ${request.authorization.slice(7)}.`
      return sendError(response, { status: 401, body: { error: { message, code: 'invalid_api_key' } } })
    }
    const fault = faultIn(request.body)
    if (fault !== null) return sendError(response, { status: 400, body: { error: { message: fault } } })
    const place = model.callsInSequence + 1
    const reply = (await model.script(request)) ?? cooperate(request)
    if (reply.error) return sendError(response, reply.error)
    await stream(response, request, withinLimit(reply, request), model.billed)
    model.callsInSequence = Math.max(model.callsInSequence, place)
  }

  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
  const model: ScriptedModel = {
    baseUrl,
    env: { FOOTNOTE_MODEL: 'openai:scripted', OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: API_KEY },
    requests: [],
    callsInSequence: 0,
    billed: { inputTokens: 0, outputTokens: 0 },
    count: (role) => model.requests.filter((request) => request.role === role).length,
    script,
    close() {
      server.closeAllConnections()
      return new Promise((resolve) => server.close(() => resolve()))
    },
  }
  return model
}

/** A message's parts become its text and its images, so that a script reads every message in one way. */
export function withImagesApart(message: Omit<WireMessage, 'content'> & { content?: unknown }): WireMessage {
  if (!Array.isArray(message.content)) return message as WireMessage
  const parts = message.content as { text?: string; image_url?: string | { url: string }; source?: { data: string } }[]
  const images = parts.flatMap(
    ({ image_url: url, source }) =>
      (source?.data ?? (typeof url === 'object' ? url.url : url))?.replace(/^data:image\/jpeg;base64,/, '') ?? [],
  )
  return { ...message, content: parts.map(({ text }) => text ?? '').join(''), images }
}

export function describe(sent: WireBody, authorization: string | undefined): ModelRequest {
  const body = { ...sent, messages: sent.messages.map(withImagesApart) }
  const [system, ...rest] = body.messages
  const role = (Object.keys(OPENINGS) as Role[]).find((name) => system?.content?.startsWith(OPENINGS[name]))
  if (role === undefined) throw new Error(`No role opens with: ${system?.content?.slice(0, 60)}`)
  const turn = rest.filter((message) => message.role === 'assistant').length
  return { role, turn, text: rest.map((message) => message.content ?? '').join('\n\n'), body, authorization }
}

function sendError(response: ServerResponse, { status, body, headers }: NonNullable<ScriptedReply['error']>): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}

async function stream(
  response: ServerResponse,
  request: ModelRequest,
  reply: ScriptedReply,
  billed: ScriptedModel['billed'],
): Promise<void> {
  const send = (data: object): Promise<unknown> =>
    new Promise((resolve) => response.write(`data: ${JSON.stringify(data)}\n\n`, resolve))
  const envelope = { id: 'chatcmpl-scripted', object: 'chat.completion.chunk', model: request.body.model }
  const sendDelta = (delta: object, reason: string | null = null): Promise<unknown> =>
    send({ ...envelope, choices: [{ index: 0, delta, finish_reason: reason }] })

  response.writeHead(200, { 'content-type': 'text/event-stream' })
  await sendDelta({ role: 'assistant', content: '' })
  const text = reply.text ?? (reply.json === undefined ? '' : JSON.stringify(reply.json))
  const input = tokensIn([request.body.messages, request.body.tools])
  const output = Math.ceil((text + JSON.stringify(reply.tools ?? '')).length / CHARACTERS_PER_TOKEN)
  billed.inputTokens += input
  billed.outputTokens += output
  const pieces = piecesOf(text)
  for (const [index, content] of pieces.entries()) {
    if (index === Math.floor(pieces.length / 2)) {
      await reply.pauseMidway
      if (reply.breakMidway === 'cut') return void response.destroy()
      if (reply.breakMidway) return send({ error: reply.breakMidway }).then(() => void response.end())
    }
    await sendDelta({ content })
    if (reply.paceMs) await setTimeout(reply.paceMs)
  }
  for (const [index, { name, args }] of (reply.tools ?? []).entries()) {
    const id = `call_${request.turn}_${index}`
    await sendDelta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] })
    for (const piece of piecesOf(typeof args === 'string' ? args : JSON.stringify(args))) {
      await sendDelta({ tool_calls: [{ index, function: { arguments: piece } }] })
    }
  }
  await sendDelta({}, reply.finishReason ?? (reply.tools ? 'tool_calls' : 'stop'))
  if (request.body.stream_options) {
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output }
    await send({ ...envelope, choices: [], usage })
  }
  response.end('data: [DONE]\n\n')
}

function withinLimit(reply: ScriptedReply, { body }: ModelRequest): ScriptedReply {
  const most = Number(body.max_tokens ?? body.max_completion_tokens) * CHARACTERS_PER_TOKEN - 2
  const isCut = reply.obeysLimit && reply.text !== undefined && reply.text.length > most
  return isCut ? { ...reply, text: reply.text?.slice(0, most), finishReason: 'length' } : reply
}

/** A picture costs what a page does at Claude's rate, however long its bytes are. */
export function tokensIn(value: unknown): number {
  const text = JSON.stringify(value).replace(/\/9j\/[\w+/=]+/g, 'x'.repeat(2_000 * CHARACTERS_PER_TOKEN))
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN)
}

function piecesOf(text: string): string[] {
  return text.match(/[\s\S]{1,24}/gu) ?? []
}
