import { z } from 'zod'

/** What a schema leaves open is bounded here, so that a weak model cannot go on for ever. */
const LONGEST_STRING = 600
const MOST_ITEMS = 20
/** llama.cpp refuses a grammar that repeats anything 2,000 times. */
const MOST_REPEATS = 1_500
const DEEPEST_FREE_VALUE = 4
/** A range of up to so many whole numbers is spelled out. A wider one is left to the caller's own check. */
const WIDEST_LISTED_RANGE = 100

const nodeSchema = z.object({
  type: z.union([z.string(), z.array(z.string())]).optional(),
  const: z.unknown().optional(),
  enum: z.array(z.unknown()).optional(),
  anyOf: z.array(z.unknown()).optional(),
  oneOf: z.array(z.unknown()).optional(),
  properties: z.record(z.string(), z.unknown()).optional(),
  required: z.array(z.string()).default([]),
  items: z.unknown().optional(),
  minItems: z.int().default(0),
  maxItems: z.int().optional(),
  minLength: z.int().default(0),
  maxLength: z.int().optional(),
  minimum: z.number().default(-Infinity),
  maximum: z.number().default(Infinity),
})
type Node = z.infer<typeof nodeSchema>

/**
 * A JSON schema as llama.cpp's GBNF, for JSON on one line. node-llama-cpp's own translation has no `anyOf`, optional
 * properties or numeric bounds, and lets a model spend its tokens on indentation.
 */
export function grammarOf(schema: unknown): string {
  const rules = new Rules()
  const root = rules.valueOf(schema)
  return [`root ::= ${root}`, ...rules.lines()].join('\n')
}

class Rules {
  private readonly names = new Map<string, string>()

  lines(): string[] {
    return [...this.names].map(([body, name]) => `${name} ::= ${body}`)
  }

  valueOf(schema: unknown): string {
    const node = nodeSchema.safeParse(schema).data
    const constants = node?.const === undefined ? node?.enum : [node.const]
    if (constants) return this.either(constants.map((value) => literal(JSON.stringify(value))))
    const choices = node?.anyOf ?? node?.oneOf
    if (choices) return this.either(choices.map((choice) => this.valueOf(choice)))
    if (node?.type === undefined) return this.free(DEEPEST_FREE_VALUE)
    return this.either([node.type].flat().map((type) => this.typed(type, node)))
  }

  private typed(type: string, node: Node): string {
    switch (type) {
      case 'string':
        return this.string(node.minLength, node.maxLength ?? LONGEST_STRING)
      case 'integer':
      case 'number':
        return this.number(type === 'number', node)
      case 'boolean':
        return '"true" | "false"'
      case 'null':
        return '"null"'
      case 'array':
        return `"[" ${list(this.valueOf(node.items), node.minItems, node.maxItems ?? MOST_ITEMS)} "]"`
      default:
        return node.properties ? this.object(node.properties, node.required) : this.freeObject(DEEPEST_FREE_VALUE)
    }
  }

  /** None starts with a dot, "…" or a space: a weak model would copy the placeholders of the prompt's example. */
  private string(least: number, most: number): string {
    const escape = String.raw`"\\" (["\\/nt] | "u" [0-9a-fA-F]{4})`
    const first = this.either([String.raw`[^"\\\x00-\x20.\u2026]`, escape])
    const next = this.either([String.raw`[^"\\\x00-\x1F]`, escape])
    return this.either([String.raw`"\"" ${sequence(first, next, least, most)} "\""`])
  }

  private number(hasFraction: boolean, { minimum, maximum }: Pick<Node, 'minimum' | 'maximum'>): string {
    const fraction = hasFraction ? ' ("." [0-9]{1,6})?' : ''
    const [least, most] = [Math.ceil(minimum), Math.floor(maximum)]
    if (least < 0 || most - least > WIDEST_LISTED_RANGE || (hasFraction && (least !== minimum || most !== maximum)))
      return `${minimum < 0 ? '"-"? ' : ''}("0" | [1-9] [0-9]{0,14})${fraction}`
    return [...Array.from({ length: most - least }, (_, step) => `"${least + step}"${fraction}`), `"${most}"`].join(
      ' | ',
    )
  }

  /** In the schema's order. An optional property may be left out, unless it is the first. */
  private object(properties: Record<string, unknown>, required: string[]): string {
    const members = Object.entries(properties).map(([key, schema], index) => {
      const member = `${literal(`${index === 0 ? '' : ', '}${JSON.stringify(key)}: `)} ${this.valueOf(schema)}`
      return index === 0 || required.includes(key) ? member : `(${member})?`
    })
    return ['"{"', ...members, '"}"'].join(' ')
  }

  private free(depth: number): string {
    const number = this.number(true, { minimum: -Infinity, maximum: Infinity })
    const scalars = [this.string(0, LONGEST_STRING), number, '"true" | "false" | "null"']
    if (depth === 0) return this.either(scalars)
    return this.either([...scalars, `"[" ${list(this.free(depth - 1), 0, MOST_ITEMS)} "]"`, this.freeObject(depth)])
  }

  private freeObject(depth: number): string {
    const member = this.either([`${this.string(1, 40)} ": " ${this.free(depth - 1)}`])
    return `"{" ${list(member, 0, MOST_ITEMS)} "}"`
  }

  /** Returns a rule's name. Equal bodies share one. */
  private either(choices: string[]): string {
    const body = choices.join(' | ')
    if (/^r\d+$/.test(body)) return body
    const name = this.names.get(body) ?? `r${this.names.size}`
    this.names.set(body, name)
    return name
  }
}

function list(item: string, least: number, most: number): string {
  return sequence(item, `(", " ${item})`, least, most)
}

function sequence(first: string, next: string, least: number, most: number): string {
  if (most === 0) return '""'
  const items = `${first} ${next}{${Math.max(0, least - 1)},${Math.max(least, Math.min(most, MOST_REPEATS)) - 1}}`
  return least === 0 ? `(${items})?` : items
}

function literal(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`
}
