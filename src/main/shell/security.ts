import { app, session, type Session } from 'electron'
import { isOwnUrl } from '../frontends/desktop/page'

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
