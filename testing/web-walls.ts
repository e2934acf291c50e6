// Stand-ins for what sites put between a program and a page. Their markup follows the real services; their words are ours.
import { type Article, articlePage, type Page, type PageReply } from './web-server'

const FASTLY_SCRIPT = '<script src="/_fs-ch-1T1wmsGaOgGaSxcX/script.js"></script>'
/** Long, and with no phrase of a wall, so that only the markup gives a challenge away. */
const EXPLANATION = `<p>${'A part of this site did not load. An extension, a setting or the network may be the cause. '.repeat(8)}</p>`

/** Sent with HTTP 200. */
export const FASTLY_CHALLENGE = `<!doctype html><html><head><title>Client Challenge</title>
<link href="/_fs-ch-1T1wmsGaOgGaSxcX/assets/styles.css" rel="stylesheet"></head>
<body><div id="loading-error">${EXPLANATION}</div>${FASTLY_SCRIPT}</body></html>`

/** A site's real pages load Fastly's script too. */
export function behindFastly(page: string): string {
  return page.replace('</head>', `${FASTLY_SCRIPT}</head>`)
}

/** Sent with HTTP 200. A browser that follows its refresh is let through. */
export const ANUBIS_CHALLENGE = `<!doctype html><html lang="de"><head><title>Einen Augenblick</title>
<meta http-equiv="refresh" content="2; url=/.within.website/x/cmd/anubis/api/pass-challenge?id=1">
<script id="anubis_challenge" type="application/json">{"rules":{"difficulty":4}}</script></head>
<body><main><img src="/.within.website/x/cmd/anubis/static/img/pensive.webp">${EXPLANATION.repeat(5)}</main></body></html>`

/** Under Anubis's default rules, only agents that call themselves Mozilla are challenged. */
export function behindAnubis(page: string): Page {
  return ({ headers }) => ({ body: headers['user-agent']?.includes('Mozilla') ? ANUBIS_CHALLENGE : page })
}

export function cloudflareChallenge(status: number): PageReply {
  return { status, headers: { 'cf-mitigated': 'challenge' }, body: `<html>${EXPLANATION}</html>` }
}

/** An article marked as search engines ask. `locked` is the markup of the locked section, if the site sends any. */
export function paywalled(article: Article, locked: string = ''): string {
  const hasPart = { '@type': 'WebPageElement', isAccessibleForFree: false, cssSelector: '.locked' }
  const data = JSON.stringify({ '@type': 'NewsArticle', isAccessibleForFree: false, hasPart })
  return articlePage(article)
    .replace('</head>', `<script type="application/ld+json">${data}</script></head>`)
    .replace('</article>', `${locked}</article>`)
}

/** A site that asks for gaps between pages, as arxiv.org does, and shuts out a program that does not keep them. */
export function withCrawlDelay(seconds: number, bodies: Record<string, string>): Record<string, Page> {
  let last = -Infinity
  let isBanned = false
  const guarded = Object.entries(bodies).map(([path, body]): [string, Page] => [
    path,
    () => {
      // Timers may fire a millisecond early.
      isBanned ||= performance.now() - last < seconds * 1000 - 2
      last = performance.now()
      return isBanned ? { status: 403 } : { body }
    },
  ])
  return { '/robots.txt': `User-agent: *\nCrawl-delay: ${seconds}`, ...Object.fromEntries(guarded) }
}
