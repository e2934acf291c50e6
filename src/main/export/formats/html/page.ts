import type { Prepared } from '../../prepare/types'
import { bodyOf, type Medium } from './body'
import { element, serialise } from './markup'
import { mathOf } from './math'
import styles from './page.css?raw'

const CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"

const PAGE: Medium = {
  math: mathOf,
  jump(text, id, passages) {
    const card = passages.map(({ label, quote }) => (quote === null ? label : `${quote}\n— ${label}`)).join('\n\n')
    return element('a', { href: `#${id}`, 'data-card': card || null }, text)
  },
  look: (role) => ({ class: role }),
}

/** One file, with no script and nothing to load. */
export function render(report: Prepared): string {
  return `<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Footnote">
${serialise(element('title', {}, report.title))}
<style>
@page { size: ${report.options.paper}; }
${styles}</style>
</head>
<body>
<main>
${bodyOf(report, PAGE)}
</main>
</body>
</html>
`
}
