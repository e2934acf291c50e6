import { z } from 'zod'
import { givenDetailsSchema } from '@shared/contract/library'
import { zoteroCollectionSchema, zoteroItemSchema, zoteroTextSchema } from '@shared/contract/zotero'
import { annotationSchema, boxSchema } from '@shared/document/snapshot'
import { parseFailureSchema } from '../types'

export const zoteroRequestSchema = z.object({
  folder: z.string(),
  /** An empty folder for the copy of the database. */
  scratch: z.string(),
  /** The library or collection whose documents to list. Null lists the libraries and collections instead. */
  scope: z.string().nullable(),
})
export type ZoteroRequest = z.infer<typeof zoteroRequestSchema>

const zoteroAnnotationSchema = annotationSchema.omit({ start: true, end: true, boxes: true }).extend({
  quote: z.string(),
  /** Two opposite corners each, in the PDF's own coordinates. */
  rects: z.array(boxSchema),
})
export type ZoteroAnnotation = z.infer<typeof zoteroAnnotationSchema>

const documentSchema = z.object({
  item: zoteroItemSchema,
  details: givenDetailsSchema,
  /** A digest of all that Zotero says of it. */
  version: z.string(),
})

const fileSchema = documentSchema.extend({
  /** As Zotero writes it: `storage:NAME`, `attachments:PATH`, or a full path. */
  path: z.string(),
  annotations: z.array(zoteroAnnotationSchema),
})
export type ZoteroFile = z.infer<typeof fileSchema>

const textSchema = documentSchema.extend({
  kind: zoteroTextSchema,
  /** Null for an item that has no abstract. */
  html: z.string().nullable(),
  modifiedAt: z.iso.datetime().nullable(),
})
export type ZoteroWriting = z.infer<typeof textSchema>

/** One entry of Zotero's list, with all that belongs to it. */
const workSchema = z.object({
  /** "Roe et al. - 2020 - Title". */
  label: z.string(),
  files: z.array(fileSchema),
  texts: z.array(textSchema),
})
export type ZoteroWork = z.infer<typeof workSchema>

export const zoteroOutcomeSchema = z.discriminatedUnion('ok', [
  z.object({ ok: z.literal(true), collections: z.array(zoteroCollectionSchema), works: z.array(workSchema) }),
  parseFailureSchema,
])
export type ZoteroOutcome = z.infer<typeof zoteroOutcomeSchema>
