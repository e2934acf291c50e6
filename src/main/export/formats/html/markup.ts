import { escapeUTF8 } from 'entities'

/** HTML that is known to be safe. A string never is, so whatever is put into an element is escaped. */
export interface Markup {
  html: string
}

export type Child = Markup | string | Child[]
export type Attributes = Record<string, string | number | false | null | undefined>

export function element(name: string, attributes: Attributes, ...children: Child[]): Markup {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === false || value === null || value === undefined ? '' : ` ${key}="${escapeUTF8(String(value))}"`,
  )
  return { html: `<${name}${written.join('')}>${serialise(children)}</${name}>` }
}

export function serialise(child: Child): string {
  if (Array.isArray(child)) return child.map(serialise).join('')
  return typeof child === 'string' ? escapeUTF8(child) : child.html
}
