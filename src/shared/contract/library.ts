import { z } from 'zod'
import { hiddenPartSchema, textRangeSchema } from '../document/snapshot'

/** What a reference list needs of a document. */
export const detailsSchema = z.object({
  title: z.string().trim().min(1).max(1000, 'Keep the title under 1,000 characters.').nullable(),
  authors: z.array(z.string().trim().min(1).max(300, 'Keep each author under 300 characters.')),
  /** An ISO date, or a year. */
  published: z
    .string()
    .trim()
    .regex(/^\d{4}(-\d\d){0,2}$/, 'Give the year as four digits, or the date as 2024-03-31.')
    .nullable(),
  doi: z
    .string()
    .trim()
    .regex(/^10\.\d{4,9}\/\S+$/, 'A DOI looks like 10.1000/xyz123.')
    .nullable(),
})
export type Details = z.infer<typeof detailsSchema>

/** An entry of a BibTeX or RIS file. */
export const bibliographyEntrySchema = z.object({
  key: z.string().nullable(),
  title: z.string().nullable(),
  authors: z.array(z.string()),
  published: z.string().nullable(),
  doi: z.string().nullable(),
  /** The names, without their folders, of the files that the entry says are the work. */
  files: z.array(z.string()),
})
export type BibliographyEntry = z.infer<typeof bibliographyEntrySchema>

export const libraryFileSchema = z.object({
  path: z.string(),
  /** Within its folder, with forward slashes. */
  name: z.string(),
  /** `waiting` is not yet indexed. `locked` wants a password. `forgotten` stays out until the user restores it. */
  state: z.enum(['waiting', 'read', 'skipped', 'unreadable', 'locked', 'forgotten']),
  /** Why it was not read or, for one that was, what of it is missing. */
  reason: z.string().nullable(),
  size: z.number().nonnegative(),
  modifiedAt: z.iso.datetime().nullable(),
  snapshotId: z.string().nullable(),
  format: z.string().nullable(),
  pageCount: z.int().nonnegative(),
  title: z.string().nullable(),
  authors: z.array(z.string()),
  published: z.string().nullable(),
  doi: z.string().nullable(),
  /** From the entry of a `.bib` in the same folder that describes it. */
  citationKey: z.string().nullable(),
  /** The details are the user's own. */
  isCorrected: z.boolean(),
  hidden: z.array(hiddenPartSchema),
})
export type LibraryFile = z.infer<typeof libraryFileSchema>

const progressSchema = z.object({ done: z.int().nonnegative(), total: z.int().nonnegative() })

export const folderStatusSchema = z.object({
  folder: z.string(),
  /** Keyword search already serves while `embedding`. */
  activity: z.enum(['scanning', 'reading', 'embedding', 'paused', 'idle', 'unavailable']),
  /** Why it is `unavailable`, or why indexing has stopped. */
  problem: z.string().nullable(),
  files: progressSchema,
  /** Documents that can be searched by meaning. Null without an embedding model. */
  embedded: progressSchema.nullable(),
})
export type FolderStatus = z.infer<typeof folderStatusSchema>

export const libraryHitSchema = textRangeSchema.extend({
  source: z.string(),
  name: z.string(),
  title: z.string(),
  snapshotId: z.string(),
  page: z.int().positive().nullable(),
  locator: z.string().nullable(),
  /** For a table's rows, its caption and its header row. */
  tableHead: z.string().nullable(),
  text: z.string(),
  score: z.number(),
})
export type LibraryHit = z.infer<typeof libraryHitSchema>

/** What has become of a cited file since its copy was saved. */
export const originalSchema = z.discriminatedUnion('state', [
  z.object({ state: z.enum(['same', 'changed', 'gone']) }),
  z.object({ state: z.literal('moved'), to: z.string() }),
])
export type Original = z.infer<typeof originalSchema>

const consentSchema = z.enum(['unasked', 'on', 'off'])

export const searchSettingsSchema = z.object({
  /** Nothing is downloaded until the user has said `on`. */
  consent: consentSchema,
  embedder: z.enum(['english', 'multilingual']),
  /** The same for the model that checks claims, which is fetched only when a claim first needs it. */
  checking: consentSchema,
})
export type SearchSettings = z.infer<typeof searchSettingsSchema>

const localModelSchema = z.object({
  name: z.string(),
  state: z.enum(['absent', 'downloading', 'ready', 'failed']),
  receivedBytes: z.number().nonnegative(),
  totalBytes: z.number().nonnegative(),
  problem: z.string().nullable(),
})
export type LocalModel = z.infer<typeof localModelSchema>

export const searchModelsSchema = searchSettingsSchema.extend({
  /** FOOTNOTE_LOCAL_MODELS decides, whatever the user chooses. */
  isOverridden: z.boolean(),
  /** The chosen embedder, then the reranker. */
  models: z.array(localModelSchema.extend({ role: z.enum(['embedder', 'reranker']) })),
  checker: localModelSchema,
})
export type SearchModels = z.infer<typeof searchModelsSchema>
