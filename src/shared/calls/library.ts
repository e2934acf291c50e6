import { z } from 'zod'
import { detailsSchema, folderStatusSchema, libraryFileSchema, libraryHitSchema, originalSchema, searchModelsSchema, searchSettingsSchema } from '../contract/library'
import { id, none, path } from '../contract/parts'
import { hiddenPartSchema } from '../document/snapshot'

const ofFolder = z.object({ folder: path })
const ofFile = z.object({ path })
const erasureSchema = z.object({
  /** The threads that cite what was removed, and so keep their own copy of it. */
  keptBy: z.array(z.object({ threadId: id, title: z.string() })),
  /** The library's other files that have the same bytes, and were forgotten with it. */
  copies: z.array(path),
  /** Where the data folder has earlier work, which an erasure leaves alone. */
  setAside: z.array(path),
})

/** Whatever changes an answer here is followed by a `library-changed` push. */
export const libraryCalls = {
  listFolders: { input: none, output: z.array(folderStatusSchema) },
  /** Starts indexing and watching it, and returns at once. */
  addFolder: { input: ofFolder, output: none },
  /** Takes it and its text out of the library, and out of any folder around or within it. The user's files are never touched. */
  removeFolder: { input: ofFolder, output: erasureSchema },
  isRemoved: { input: ofFolder, output: z.boolean() },
  pauseIndexing: { input: ofFolder.extend({ isPaused: z.boolean() }), output: none },

  /** Every file, by name. */
  listFiles: { input: ofFolder, output: z.array(libraryFileSchema) },
  /** Over what has been indexed so far, best first. `notes` say what search had to do without. */
  searchLibrary: {
    input: ofFolder.extend({ query: z.string().trim().min(1).max(2000), limit: z.int().min(1).max(1000) }),
    output: z.object({ hits: z.array(libraryHitSchema), notes: z.array(z.string()) }),
  },
  /** Null goes back to what the document and its `.bib` entry say. */
  correctDetails: { input: ofFile.extend({ details: detailsSchema.nullable() }), output: none },
  /** Rejects if the password is wrong. The password is not stored. */
  unlockFile: { input: ofFile.extend({ password: z.string().min(1).max(1000) }), output: none },
  /** What the file hides, read afresh. It need not be in the library. */
  listHiddenParts: { input: ofFile, output: z.array(hiddenPartSchema) },
  /** From now on these of its hidden parts are read, and no others. */
  includeHiddenParts: { input: ofFile.extend({ names: z.array(z.string().max(2000)).max(10_000) }), output: none },
  forgetFile: { input: ofFile, output: erasureSchema },
  /** Takes back the forgetting or removal of everything at or under the path. */
  restorePath: { input: ofFile, output: none },
  /** Reads a forgotten or unreadable file afresh. */
  rereadFile: { input: ofFile, output: none },
  /** `source` is the path that a citation names. */
  findOriginal: { input: z.object({ source: path, snapshotId: id }), output: originalSchema },

  getSearchModels: { input: none, output: searchModelsSchema },
  /** `on` also starts or continues the downloads. Another embedder embeds everything again. */
  chooseSearchModels: { input: searchSettingsSchema.partial(), output: none },
} as const
