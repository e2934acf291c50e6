import { hash, randomBytes, timingSafeEqual } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Auth, HTTPException } from '@langchain/langgraph-sdk/auth'
import { UserError } from '@shared/errors'
import { writePrivateFile } from '../../platform/files'
import type { Host } from '../../platform/host'
import { createNodeHost } from '../../platform/node-host'

const STUDIO = 'https://smith.langchain.com'
const VARIABLE = 'FOOTNOTE_SERVER_TOKEN'
const SHORTEST = 16

/** The variable's, or else the one in the data folder, which is made if it is missing. */
export function tokenOf({ env, home }: Pick<Host, 'env' | 'home'>): { token: string; source: string } {
  const path = join(home, 'server-token')
  const given = env[VARIABLE]
  if (given === undefined && !existsSync(path)) writePrivateFile(path, randomBytes(32).toString('hex'), { flush: true })
  const [token, source] = given === undefined ? [readFileSync(path, 'utf8').trim(), path] : [given, VARIABLE]
  if (token.length >= SHORTEST) return { token, source }
  throw new UserError(`The token in ${source} has fewer than ${SHORTEST} characters. Remove it to have one made.`)
}

/** Returns the caller's identity. LangGraph's SDK sends its `apiKey` as `x-api-key`. */
export function admitRequest({ headers }: Request, token: string): string {
  const origin = headers.get('origin')
  if (origin !== null && origin !== STUDIO)
    throw new HTTPException(403, { message: 'Of web pages, only LangGraph Studio may call this server.' })
  const offered = [headers.get('x-api-key'), /^Bearer +(.+)/i.exec(headers.get('authorization') ?? '')?.[1]]
  const digestOf = (text: string): Buffer => hash('sha256', text, 'buffer')
  if (offered.some((text) => text && timingSafeEqual(digestOf(text), digestOf(token)))) return 'owner'
  throw new HTTPException(401, {
    message: 'Send this server’s token as x-api-key or as a bearer token. The server says where it is as it starts.',
    headers: { 'www-authenticate': 'Bearer' },
  })
}

// What langgraph.json points at to admit requests. Importing it makes the token, if this is the first start.

const host = createNodeHost()
process.stderr.write(`Every request needs the token in ${tokenOf(host).source}.\n`)

export const guard = new Auth().authenticate((request) => admitRequest(request, tokenOf(host).token))
