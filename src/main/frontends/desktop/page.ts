import { readFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import { app, protocol, session, type Session } from 'electron'

const SCHEME = 'footnote'

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The dialog and list libraries place things with inline styles.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
}

/** The built page, or the dev server's under `npm run dev`. */
export function pageUrl(): string {
  return (import.meta.env.DEV && process.env.ELECTRON_RENDERER_URL) || `${SCHEME}://app/index.html`
}

export function isOwnUrl(url: string): boolean {
  const [own, other] = [new URL(pageUrl()), URL.parse(url)]
  return other?.host === own.host && other.protocol.replace('ws', 'http') === own.protocol
}

/** A scheme of our own, since a `file:` page may read other files and cannot be sent headers. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

export function servePage({ protocol: handlers }: Session): void {
  const root = join(app.getAppPath(), 'out', 'renderer')
  // `handle` is built on Node's fetch classes, and loading those holds the first page back by a tenth of a second.
  handlers.registerBufferProtocol(SCHEME, ({ url }, respond) => {
    // The URL parser has resolved any "..", and nothing is decoded after it.
    const { pathname } = new URL(url)
    const type = CONTENT_TYPES[extname(pathname)] ?? 'application/octet-stream'
    const headers = { 'content-type': type, 'content-security-policy': CONTENT_SECURITY_POLICY }
    try {
      // Each step of an asynchronous read would wait its turn behind whatever else this process is starting.
      respond({ data: readFileSync(join(root, pathname)), headers })
    } catch {
      respond({ data: Buffer.alloc(0), statusCode: 404 })
    }
  })
}

/** macOS has a checker of its own. Elsewhere Chromium would download dictionaries, unasked. */
export const CHECKS_SPELLING: boolean = process.platform === 'darwin'

/** The page's own session, apart from the default one that model requests use. */
export function pageSession(): Session {
  return session.fromPartition('persist:page')
}

/** The page shows text from sources and models, so it may go nowhere, open nothing and ask for nothing. */
export function lockDown(): void {
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => {
      const isReload = event.isMainFrame && event.url === contents.getURL()
      if (!isReload) event.preventDefault()
    })
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
  })
  const page = pageSession()
  page.setPermissionRequestHandler((_contents, _permission, grant) => grant(false))
  page.setPermissionCheckHandler(() => false)
  page.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: !isOwnUrl(url) && !url.startsWith('devtools:') }),
  )
}

/** Before any session exists, so that none has to be made just to be told. */
export function refuseDictionaries(): void {
  if (CHECKS_SPELLING) return
  app.on('session-created', (created) => {
    created.setSpellCheckerEnabled(false)
    created.setSpellCheckerLanguages([])
  })
}
