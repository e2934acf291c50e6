import { onTestFinished } from 'vitest'
import { WebAccess, type WebOptions } from '../src/main/web/access'
import type { Network } from '../src/main/web/transport'
import { NO_NETWORK, startWebServer, type WebServer, type WebServerOptions } from './web-server'

/** A web server that closes when the test ends. */
export async function startWeb(options: WebServerOptions): Promise<WebServer> {
  const server = await startWebServer(options)
  onTestFinished(() => server.close())
  return server
}

export function openWebAccess(options: WebOptions = {}, network: Partial<Network> = {}): WebAccess {
  const access = new WebAccess({ ...NO_NETWORK, ...network, now: () => new Date() }, options)
  onTestFinished(() => access.close())
  return access
}
