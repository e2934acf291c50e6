import { z } from 'zod'

type Schema = Record<string, unknown>

const objectSchema = z.record(z.string(), z.unknown())

/** Some strict modes refuse each of these, so they are said in words instead. */
const BOUNDS = /^(?:(?:exclusiveM|m)(?:in|ax)imum|m(?:in|ax)(?:Length|Items)|multipleOf|pattern|format)$/

/** The schema as every provider's strict mode takes it: each field required, no others, no defaults and no bounds. */
export function strictSchema(schema: Schema): Schema {
  const strict: Schema = {}
  const bounds: string[] = []
  for (const [keyword, value] of Object.entries(schema)) {
    if (BOUNDS.test(keyword)) bounds.push(`${keyword} ${JSON.stringify(value)}`)
    else if (keyword === 'properties' || keyword === '$defs') strict[keyword] = eachOf(objectSchema.parse(value))
    else if (keyword === 'anyOf' || keyword === 'oneOf')
      strict.anyOf = objectSchema.array().parse(value).map(strictSchema)
    else if (keyword === 'items') strict.items = nested(value)
    else if (keyword === 'const') strict.enum = [value]
    else if (keyword !== 'default') strict[keyword] = value
  }
  const description = typeof schema.description === 'string' ? `${schema.description} ` : ''
  if (bounds.length > 0) strict.description = `${description}(${bounds.join(', ')})`
  if (schema.properties === undefined) return strict
  return { ...strict, required: Object.keys(objectSchema.parse(schema.properties)), additionalProperties: false }
}

function eachOf(schemas: Schema): Schema {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, nested(schema)]))
}

function nested(value: unknown): unknown {
  const schema = objectSchema.safeParse(value)
  return schema.success ? strictSchema(schema.data) : value
}
