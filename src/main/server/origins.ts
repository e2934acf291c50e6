import { Auth, HTTPException } from '@langchain/langgraph-sdk/auth'

const STUDIO = 'https://smith.langchain.com'

/**
 * This is no authentication: it admits every program. It turns away web pages other than Studio, since any page that
 * the user visits can send requests to their loopback address, and a browser always says which page is sending.
 */
export const guard = new Auth().authenticate((request) => {
  const origin = request.headers.get('origin')
  if (origin === null || origin === STUDIO) return 'anyone'
  throw new HTTPException(403, { message: 'Of web pages, only LangGraph Studio may call this server.' })
})
