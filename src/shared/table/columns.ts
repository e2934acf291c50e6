import { z } from 'zod'

export const MAX_COLUMNS = 20
export const MAX_COLUMN_LENGTH = 500
const MAX_CHOICES = 30

export const columnTypeSchema = z.enum(['text', 'number', 'yes-no', 'choice'])
export type ColumnType = z.infer<typeof columnTypeSchema>

/** One question, put to every document. The question is also its name, so no two in a table are the same. */
export const columnSchema = z
  .object({
    question: z
      .string()
      .trim()
      .min(1, 'A column has no question. Fill it in or remove it.')
      .max(MAX_COLUMN_LENGTH, `Keep a column’s question under ${MAX_COLUMN_LENGTH} characters.`),
    type: columnTypeSchema,
    /** Empty unless it is a choice. */
    choices: z
      .array(z.string().trim().min(1, 'A choice is empty.').max(100, 'Keep a choice under 100 characters.'))
      .max(MAX_CHOICES, `A column has at most ${MAX_CHOICES} choices. Make it a text column instead.`),
    /** It is no rewording of a column that stood in its place, so it does not inherit that one's corrections. */
    isAdded: z.boolean().optional(),
  })
  .refine(({ type, choices }) => type !== 'choice' || choices.length > 1, 'A choice column needs at least two choices.')
export type Column = z.infer<typeof columnSchema>

export const columnsSchema = z
  .array(columnSchema)
  .max(MAX_COLUMNS, `A table holds at most ${MAX_COLUMNS} columns. Remove some, or make a second table.`)
  .refine(
    (columns) => new Set(columns.map(({ question }) => question)).size === columns.length,
    'Two columns ask the same question. Remove one.',
  )

const TYPE_SUFFIX = /\[(text|number|yes[/|-]no|[^[\]|]*\|[^[\]]*)\]\s*$/i

/** "Sample size [number]", "Blinded? [yes/no]" or "Design [trial|cohort]". Any other brackets are the question's own. */
export function parseColumn(typed: string): Column {
  const match = TYPE_SUFFIX.exec(typed)
  const [question, suffix] = [typed.slice(0, match?.index).trim(), match?.[1] ?? 'text']
  if (/^yes.no$/i.test(suffix)) return { question, type: 'yes-no', choices: [] }
  if (suffix.includes('|')) return { question, type: 'choice', choices: parseChoices(suffix) }
  return { question, type: suffix.toLowerCase() === 'number' ? 'number' : 'text', choices: [] }
}

export function parseChoices(typed: string): string[] {
  const choices = typed.split(typed.includes('|') ? '|' : ',').map((choice) => choice.trim())
  return [...new Set(choices)].filter(Boolean)
}

/** The reverse of `parseColumn`. */
export function describeColumn({ question, type, choices }: Column): string {
  if (type === 'text') return question
  return `${question} [${{ number: 'number', 'yes-no': 'yes/no', choice: choices.join('|') }[type]}]`
}

/** All that a cell of it may hold. Null for text and numbers. */
export function valuesOf({ type, choices }: Column): string[] | null {
  if (type === 'yes-no') return ['Yes', 'No']
  if (type !== 'choice') return null
  return choices.some((choice) => choice.toLowerCase() === 'other') ? choices : [...choices, 'Other']
}

/** Whether the cells of one will do for the other. */
export function isSameColumn(a: Column, b: Column): boolean {
  return a.type === b.type && describeColumn(a) === describeColumn(b)
}

/** An added column takes the place of one with the same question, and otherwise goes last. */
export function withColumns(columns: Column[], added: Column[]): Column[] {
  return [...new Map([...columns, ...added].map((column) => [column.question, column])).values()]
}
