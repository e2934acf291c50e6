import { z } from 'zod'
import { shorten } from '@shared/format/words'

type Schema = Record<string, unknown>

const DEEPEST = 6
/** References can multiply without end. */
const MOST_PARTS = 400
const LONGEST_DESCRIPTION = 200
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']
const FIELD_NAME = /^[\w.-]{1,64}$/

const objectOf = (value: unknown): Schema => z.record(z.string(), z.unknown()).safeParse(value).data ?? {}
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

/**
 * A tool's input schema in the subset that providers agree on, since one that they refuse fails the whole request.
 * It accepts all that the original does, and the input is checked against the original before it is sent.
 */
export function portableSchema(root: Schema): Schema {
  let parts = 0

  /** With its reference followed and its `allOf` merged. */
  function resolve(value: unknown, depth: number): Schema {
    if (depth > DEEPEST || parts++ > MOST_PARTS) return {}
    const { $ref, allOf, ...own } = objectOf(value)
    const referred = typeof $ref === 'string' ? [lookUp(root, $ref)] : []
    return merge([...[...referred, ...listOf(allOf)].map((part) => resolve(part, depth + 1)), own])
  }

  function simplify(schema: Schema, depth: number): Schema {
    const inner = (value: unknown): Schema => simplify(resolve(value, depth + 1), depth + 1)
    const choices = 'const' in schema ? [schema.const] : listOf(schema.enum)
    const isWords = choices.length > 0 && choices.every((choice) => typeof choice === 'string' && choice !== '')
    const notes = [
      typeof schema.description === 'string' && shorten(schema.description, LONGEST_DESCRIPTION),
      typeof schema.format === 'string' && `Format: ${schema.format}.`,
      choices.length > 0 && !isWords && `One of ${JSON.stringify(choices)}.`,
    ].filter(Boolean)
    const described = notes.length > 0 ? { description: notes.join(' ') } : {}

    function ofType(type: string): Schema {
      if (type === 'array') return { type, items: inner(schema.items) }
      if (type !== 'object') return { type, ...(isWords && type === 'string' && { enum: choices }) }
      const fields = Object.entries(objectOf(schema.properties)).filter(([name]) => FIELD_NAME.test(name))
      const required = fields.map(([name]) => name).filter((name) => listOf(schema.required).includes(name))
      const properties = Object.fromEntries(fields.map(([name, field]) => [name, inner(field)]))
      return { type, properties, ...(required.length > 0 && { required }) }
    }

    const stated = [schema.type ?? (schema.properties ? 'object' : isWords ? 'string' : [])].flat()
    const types = TYPES.filter((type) => stated.includes(type))
    const forms = types.length > 0 ? types.map(ofType) : alternativesOf(schema).map(inner)
    return { ...(forms.length > 1 ? { anyOf: forms } : forms[0]), ...described }
  }

  // At the top there may be no alternatives, so their fields are all offered, and none is required.
  const top = resolve(root, 0)
  const optional = alternativesOf(top).map((form) => ({ properties: resolve(form, 1).properties }))
  const { properties, required } = merge([...optional, top])
  return simplify({ type: 'object', properties, required }, 0)
}

/** Why no model could call a tool with this input, if so. */
export function problemWithSchema({ required }: Schema): string | null {
  const name = listOf(required).find((field) => typeof field === 'string' && !FIELD_NAME.test(field))
  return name === undefined ? null : `Its input ${JSON.stringify(name)} has a name that model providers refuse.`
}

function alternativesOf({ anyOf, oneOf }: Schema): unknown[] {
  return listOf(anyOf ?? oneOf)
}

function merge(schemas: Schema[]): Schema {
  const properties = schemas.flatMap((schema) => Object.entries(objectOf(schema.properties)))
  return {
    ...Object.fromEntries(schemas.flatMap((schema) => Object.entries(schema))),
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    required: schemas.flatMap(({ required }) => listOf(required)),
  }
}

function lookUp(root: Schema, reference: string): unknown {
  const [start, ...steps] = reference.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
  return start === '#' ? steps.reduce<unknown>((place, step) => objectOf(place)[step], root) : undefined
}
