import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { UserError } from '@shared/errors'
import { describeFileProblem } from '../../platform/files'
import { UsageError } from './output'

interface LineFormat<Value> {
  schema: z.ZodType<Value>
  singular: string
  plural: string
  example: string
}

/** Reads the whole file first, so that a bad line is found before any work is done or paid for. */
export async function readJsonLines<Value>(file: string, format: LineFormat<Value>): Promise<Value[]> {
  const content = await readFile(file, 'utf8').catch((error: unknown) => {
    throw new UserError(`Could not read ${file}. ${describeFileProblem(error)}`)
  })
  const expected = `Each line must be JSON such as ${format.example}.`
  const values = content.split('\n').flatMap((line, index) => {
    if (line.trim() === '') return []
    try {
      return [format.schema.parse(JSON.parse(line.trim()))]
    } catch (error) {
      throw new UserError(`Line ${index + 1} of ${file} is not a ${format.singular}. ${expected}\n${faultIn(error)}`)
    }
  })
  if (values.length === 0) throw new UserError(`${file} holds no ${format.plural}. ${expected}`)
  return values
}

function faultIn(error: unknown): string {
  const issue = error instanceof z.ZodError ? error.issues[0] : undefined
  if (!issue) return 'It is not JSON.'
  return issue.path.length === 0 ? issue.message : `"${issue.path.join('.')}": ${issue.message}`
}

/** Checks what the user typed against one of the contract's schemas, whose messages are written for them. */
export function parseArgument<Value>(schema: z.ZodType<Value>, typed: unknown): Value {
  const parsed = schema.safeParse(typed)
  if (!parsed.success) throw new UsageError(parsed.error.issues.map((issue) => issue.message).join(' '))
  return parsed.data
}
