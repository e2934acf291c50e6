import { spawn } from 'node:child_process'
import { once } from 'node:events'

export interface Display {
  /** The variables that put a window on it. */
  env: Record<string, string>
  close: () => void
}

/** A display that no other worker shares, and with it a focus and a clipboard. Only Linux has such a thing. */
export async function openDisplay(): Promise<Display> {
  if (process.platform !== 'linux') return { env: {}, close: () => {} }

  // Xvfb finds a free number, and prints it once it takes connections.
  const args = ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset']
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'pipe'] })
  let complaints = ''
  server.stderr.on('data', (text) => (complaints += text))
  const number = await Promise.race([
    once(server.stdout, 'data').then(([line]) => Number.parseInt(String(line))),
    once(server, 'close').then(() => null),
  ])
  if (number === null) throw new Error(`Xvfb could not start. ${complaints}`)

  // On a Wayland desktop, Electron would otherwise pass the virtual display by.
  return { env: { DISPLAY: `:${number}`, XDG_SESSION_TYPE: 'x11' }, close: () => void server.kill() }
}
