import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { API_KEY, type ScriptedModel } from '../../testing/scripted-model'

export interface Provider {
  baseUrl: string
  /** The method and path of every request. */
  requests: string[]
  close(): Promise<void>
}

const MODELS = ['gpt-4o', 'gpt-4o-mini', 'scripted']

/** Stands before a scripted model, and answers what only set-up asks for: the list of models. */
export async function startProvider(model: ScriptedModel): Promise<Provider> {
  const requests: string[] = []

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url = '', headers } = incoming
    const body = await text(incoming)
    requests.push(`${method} ${url}`)
    const sendJson = (status: number, value: object): void =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))

    if (headers.authorization !== undefined && headers.authorization !== `Bearer ${API_KEY}`) {
      const message = `Incorrect API key provided: ${headers.authorization.slice(7)}.`
      sendJson(401, { error: { message, code: 'invalid_api_key' } })
    } else if (method === 'GET') {
      sendJson(200, { data: MODELS.map((id) => ({ id })) })
    } else {
      request(new URL(url, model.baseUrl), { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
      )
        .on('error', () => response.destroy())
        .end(body)
    }
  }

  const server = createServer((incoming, response) => void answer(incoming, response).catch(() => response.destroy()))
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close() {
      server.closeAllConnections()
      return new Promise((resolve) => server.close(() => resolve()))
    },
  }
}
