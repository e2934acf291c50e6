import { stat } from 'node:fs/promises'
import pLimit from 'p-limit'
import { bytesOfPath, isWithin } from '../platform/paths'
import { write, type Database } from '../store/database'
import { listCorrections } from '../store/library/corrections'
import {
  filesUnder,
  forgottenFiles,
  listFolders,
  markForgotten,
  markWaiting,
  pathsWithBlob,
} from '../store/library/folders'
import {
  exclude,
  excludeFile,
  exclusions,
  filesIdentified,
  hasIdentities,
  hasIdentityOfSize,
  hasRules,
  releaseUnlocked,
  restoreFolder,
  restorePath,
  type Exclusion,
  type Identities,
} from '../store/library/path-rules'
import { blobOf, snapshotsOfBlobs } from '../store/library/snapshots'
import { deleteCorrectionsAndTags, listTagged } from '../store/library/tags'
import { droppedCopies, pathsHeld, type Source } from '../store/runs/sources'
import { FORGOTTEN } from './files/file-problems'
import { FILES_AT_ONCE } from './files/file-reader'
import { findUserFile } from './files/user-file'

/** No format is read above this size, so nothing larger need be known by its bytes. */
const LARGEST_HASHED_BYTES = 2 ** 30

export interface Forgetting {
  /** The library's other files that have the same bytes. */
  copies: string[]
  digests: string[]
}

/** Keeps out what the user has forgotten or removed: by its path or, once it has moved, by its digest or inode. */
export class Exclusions {
  constructor(
    private readonly db: Database,
    private readonly sizeOfBlob: (blob: string) => Promise<number | null>,
  ) {}

  hasAny(): boolean {
    return hasRules(this.db) || hasIdentities(this.db)
  }

  /** Returns a test of whether a path is excluded, under the rules at the time of this call. */
  byPath(): (path: string) => Exclusion | null {
    return exclusions(this.db)
  }

  /** Returns the same test for a thread's saved copy, whose recorded path may be out of date. */
  byCopy(): (copy: Pick<Source, 'source' | 'snapshotId'>) => boolean {
    const { db } = this
    const [exclusionOf, mayHaveMoved] = [exclusions(db), hasIdentities(db)]
    return ({ source, snapshotId }) =>
      snapshotId !== null &&
      (exclusionOf(source) !== null ||
        (mayHaveMoved && filesIdentified(db, [blobOf(db, snapshotId) ?? '']).some(({ rule }) => rule === 'forgotten')))
  }

  /**
   * Returns which of these new or changed files of `folder` are excluded, and records their present paths, digests and
   * inodes.
   */
  async recognise(paths: string[], folder: string, signal: AbortSignal): Promise<Set<string>> {
    const { db } = this
    const [exclusionOf, mayHaveMoved] = [exclusions(db), hasIdentities(db)]
    const suspects = paths.filter((path) => mayHaveMoved || exclusionOf(path) !== null)
    const found = await pLimit(FILES_AT_ONCE).map(suspects, async (path) => {
      signal.throwIfAborted()
      const byPath = exclusionOf(path)
      const file = await identify(path, (size) => byPath === 'forgotten' || hasIdentityOfSize(db, size))
      const matches = filesIdentified(db, file.identities)
      const match =
        matches.find(({ rule }) => rule === 'forgotten') ?? matches.find((one) => isWithin(one.path, folder))
      const rule = match?.rule === 'forgotten' ? match.rule : (byPath ?? match?.rule)
      return rule ? [{ file, rule }] : []
    })
    if (found.flat().length === 0) return new Set()
    return write(db, () => {
      // One may have been restored meanwhile.
      const now = exclusions(db)
      const kept = found.flat().filter(({ file }) => now(file.path) ?? filesIdentified(db, file.identities)[0])
      for (const { file, rule } of kept) excludeFile(db, file, rule)
      return new Set(kept.map(({ file }) => file.path))
    })
  }

  /** Whether Footnote has anything from at or under `path`, or would read it next time. */
  async knows(path: string): Promise<boolean> {
    const { db } = this
    if (filesUnder(db, path).length > 0 || pathsHeld(db).some((held) => isWithin(held, path))) return true
    if ([...listCorrections(db), ...listTagged(db)].some((version) => isWithin(version.path, path))) return true
    const isThere = await findUserFile(path).then(Boolean, () => false)
    if (isThere && listFolders(db).some((folder) => isWithin(path, folder.path))) return true
    return snapshotsOfBlobs(db, (await identify(path, () => true)).identities).length > 0
  }

  /** Forgets what is at or under `path`, under all of its names. */
  async forget(path: string): Promise<Forgetting> {
    const { db } = this
    const saved = [
      ...filesUnder(db, path).map((file) => ({ ...file, blob: blobOf(db, file.snapshotId ?? '') })),
      ...droppedCopies(db).filter((copy) => isWithin(copy.path, path)),
    ]
    const files = await pLimit(FILES_AT_ONCE).map(new Set([path, ...saved.map((file) => file.path)]), (one) =>
      identify(one, () => true),
    )
    // The file may have been changed or moved since it was read.
    for (const { path: one, blob } of saved)
      if (blob) files.push({ path: one, size: (await this.sizeOfBlob(blob)) ?? 0, identities: [blob] })

    return write(db, () => {
      const digests = new Set(files.flatMap(({ identities }) => identities))
      const copies = files
        .flatMap((file) =>
          file.identities.flatMap((blob) => pathsWithBlob(db, blob).map((one) => ({ ...file, path: one }))),
        )
        .filter((copy) => !isWithin(copy.path, path))
      exclude(db, path, 'forgotten')
      for (const file of [...files, ...copies]) excludeFile(db, file, 'forgotten')
      markForgotten(db, [...saved, ...copies], FORGOTTEN)
      deleteCorrectionsAndTags(db, (one) => !one.isListed && (isWithin(one.path, path) || digests.has(one.blob)))
      releaseUnlocked(db, (last, blob) => isWithin(last, path) || digests.has(blob))
      return { copies: [...new Set(copies.map((copy) => copy.path))], digests: [...digests] }
    })
  }

  /** Keeps a folder out. Where it lies inside another, that one loses its files, even if they are then moved within it. */
  async remove(folder: string): Promise<void> {
    const { db } = this
    const isInner = listFolders(db).some(({ path }) => path !== folder && isWithin(folder, path))
    const listed = isInner ? filesUnder(db, folder).filter(({ state }) => state !== 'forgotten') : []
    const files = await pLimit(FILES_AT_ONCE).map(listed, async ({ path, snapshotId }) => {
      const file = await identify(path, () => false)
      const blob = blobOf(db, snapshotId ?? '')
      // A copy elsewhere is a file of its own, and stays.
      const isOnlyHere = blob !== undefined && pathsWithBlob(db, blob).every((other) => isWithin(other, folder))
      return isOnlyHere ? { ...file, identities: [...file.identities, blob] } : file
    })
    write(db, () => {
      exclude(db, folder, 'removed')
      for (const file of files) excludeFile(db, file, 'removed')
      markForgotten(db, listed, FORGOTTEN)
      releaseUnlocked(db, (last) => isWithin(last, folder))
    })
  }

  /**
   * Lifts the exclusion of a folder that the user has named again. Returns the library's folders that have files to
   * read again.
   */
  restoreFolder(folder: string): string[] {
    return write(this.db, () => {
      restoreFolder(this.db, folder)
      return this.requeue()
    })
  }

  /**
   * Lifts the exclusion of a file, or of everything under a directory. Returns as `restoreFolder` does, or null if
   * nothing was excluded.
   */
  async restore(path: string): Promise<string[] | null> {
    const { db } = this
    const { identities } = await identify(path, (size) => hasIdentityOfSize(db, size))
    return write(db, () => (restorePath(db, path, identities) ? this.requeue() : null))
  }

  private requeue(): string[] {
    const exclusionOf = exclusions(this.db)
    const restored = forgottenFiles(this.db).filter(({ path }) => exclusionOf(path) === null)
    for (const { path } of restored) markWaiting(this.db, path)
    return [...new Set(restored.map(({ folder }) => folder))]
  }
}

/** Its digest survives a copy or a move to another disk, and its inode an edit. Neither says anything of its text. */
async function identify(path: string, wantsDigest: (size: number) => boolean): Promise<Identities> {
  const file = await findUserFile(path).catch(() => null)
  if (!file?.stats.isFile()) return { path, size: 0, identities: [] }
  const { size } = file
  const isHashed = size > 0 && size <= LARGEST_HASHED_BYTES && wantsDigest(size)
  const digest = isHashed && (await file.digest().catch(() => null))
  // A file in a zip has no inode.
  const stats = file.zip === null && (await stat(await bytesOfPath(path), { bigint: true }).catch(() => null))
  // An inode is used again for a later file, so it counts only with its birth time, which not every disk keeps.
  const inode = stats && stats.ino > 0n && stats.birthtimeNs > 0n && `${stats.ino} ${stats.birthtimeNs}`
  return { path, size, identities: [digest, inode].filter((identity) => typeof identity === 'string') }
}
