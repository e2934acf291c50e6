import type { Seo } from '@shared/article/schema'

/** YAML, as site generators read it. */
export function frontMatterOf({ title, description, keywords, slug }: Seo): string {
  return [
    '---',
    `title: ${quoted(title)}`,
    `description: ${quoted(description)}`,
    `keywords: [${keywords.map(quoted).join(', ')}]`,
    `slug: ${quoted(slug)}`,
    '---',
    '',
  ].join('\n')
}

/**
 * A JSON string is a YAML one, and stays a string where `no` or `2024` would not. A reader that knows no front matter
 * takes it for Markdown, so what could begin a tag, a link or an image is escaped too.
 */
function quoted(text: string): string {
  return JSON.stringify(text).replace(/[<[\]]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16)}`)
}
