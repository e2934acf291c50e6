import { z } from 'zod'
import { none, path } from './parts'

const copySchema = z.object({ file: path, savedAt: z.iso.datetime() })

const storedDataSchema = z.object({
  home: path,
  /** Null unless the database is known to be damaged. */
  damage: z.string().nullable(),
  automaticCopy: copySchema.nullable(),
  /** Work that a restore or a fresh start replaced, newest first, each with what can be restored of it. */
  setAside: z.array(z.object({ folder: path, copy: copySchema.nullable() })),
})
export type StoredData = z.infer<typeof storedDataSchema>

const countsSchema = z.object({
  threads: z.int().nonnegative(),
  /** Sources whose text is there, but whose saved file is lost. */
  missingCopies: z.int().nonnegative(),
})

const backedUpSchema = countsSchema.extend({ out: path, bytes: z.number().nonnegative() })
export type BackedUp = z.infer<typeof backedUpSchema>

const restoredSchema = countsSchema.extend({ setAside: path.nullable() })
export type Restored = z.infer<typeof restoredSchema>

const dataCheckSchema = storedDataSchema.extend({
  missingCopies: z.int().nonnegative(),
  /** Saved copies that another database made, which this one leaves alone. */
  foreignCopies: z.int().nonnegative(),
})
export type DataCheck = z.infer<typeof dataCheckSchema>

export const dataCalls = {
  backUp: { input: z.object({ out: path }), output: backedUpSchema },
  /** Reads the whole database, and replaces each missing saved copy whose original is unchanged. */
  checkData: { input: none, output: dataCheckSchema },
} as const

/** These also serve a window whose workspace could not be opened. */
export const dataShellCalls = {
  describeData: { input: none, output: storedDataSchema },
  /** Asks where. Null if the user cancels. */
  saveBackup: { input: none, output: backedUpSchema.nullable() },
  pickBackup: { input: none, output: path.nullable() },
  /** Null starts afresh. The page must then be loaded again. */
  restoreData: { input: z.object({ file: path.nullable() }), output: restoredSchema },
} as const

export function describeMoment(iso: string): string {
  return new Date(iso).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' })
}

export function describeMissing(count: number): string {
  const files = count === 1 ? 'The saved file of 1 source is' : `The saved files of ${count} sources are`
  return `${files} lost, and no unchanged original was found. The saved text still opens.`
}
