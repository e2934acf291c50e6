import { hash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import { isFile } from '@shared/report/reading'
import { HEAD_BYTES, identifyFormat, readHead } from '../../documents/bytes/identify'
import { FORMATS } from '../../documents/formats'
import type { Parser } from '../../documents/process/parser'
import { failure } from '../../documents/reader'
import type { ChoicesUsed, Document, ParseFailure, ReadingChoices } from '../../documents/types'
import { EXTRACTOR_VERSION } from '../../documents/version'
import type { Host } from '../../platform/host'
import { write, type Database } from '../../store/database'
import { saveAnnotations } from '../../store/library/annotations'
import { insertBibliography } from '../../store/library/bibliographies'
import type { Blobs, Copy } from '../../store/library/blobs'
import { deleteUnusedSnapshots } from '../../store/library/erase'
import { passageIndexer } from '../../store/library/passage-index'
import { insertPassages } from '../../store/library/passages'
import { expireUnlocked } from '../../store/library/path-rules'
import { carryFileChoices, choicesUsedBy, findFileChoices, insertReading } from '../../store/library/readings'
import {
  blobOf,
  findSnapshotHead,
  findWholeSnapshot,
  insertScans,
  insertSnapshot,
  latestSnapshotOf,
  setUnfinished,
  zoteroItemOf,
} from '../../store/library/snapshots'
import { linesOf, onlyUsed, possibleLinesOf, withDefaults } from './choices'
import { recoverCopy } from './originals'

/** A few milliseconds of indexing, after which the process answers whatever else is waiting. */
const PASSAGES_A_STEP = 80

const UNWANTED: ParseFailure = {
  ok: false,
  cause: 'crashed',
  reason: 'It was changed, forgotten or removed while it was being read.',
}

export type SnapshotOutcome =
  { ok: true; snapshotId: string; warning: string | null; used: ChoicesUsed; isLocked?: true } | ParseFailure

export interface Original {
  /** A path or an address. */
  origin: string
  /** A file name, whose extension tells text formats apart. */
  name: string
  /** Its first `HEAD_BYTES`. */
  head: Uint8Array
  size: number
  /** Its bytes, or the file to copy them from. */
  load(): Promise<Uint8Array<ArrayBuffer> | { path: string | Buffer }>
  password?: string
  /** What is known of it from elsewhere than its bytes. */
  details?: Pick<Document, 'title' | 'authors' | 'published' | 'doi'>
  /** It then gets a snapshot of its own, which the same bytes from elsewhere do not share. */
  zoteroItem?: string
}

/** For bytes that are in memory already. */
export function contentOf(bytes: Uint8Array<ArrayBuffer>): Pick<Original, 'head' | 'size' | 'load'> {
  return { head: bytes.subarray(0, HEAD_BYTES), size: bytes.length, load: () => Promise.resolve(bytes) }
}

type Provenance = Pick<Original, 'origin' | 'zoteroItem'>

export interface SnapshotHolder {
  signal: AbortSignal
  /**
   * Records who wants the snapshot, in each transaction that finds or makes it: one that nothing holds is swept away.
   * False if it is wanted no more.
   */
  hold(snapshotId: string): boolean
}

/** Turns bytes into an immutable, searchable snapshot. The same bytes give the same snapshot, parsed once. */
export class Snapshotter {
  constructor(
    private readonly db: Database,
    private readonly blobs: Blobs,
    private readonly parser: Parser,
    private readonly host: Pick<Host, 'now'>,
    /** For a file that has no choices of its own. */
    readonly defaults: () => ReadingChoices,
  ) {}

  async take(original: Original, holder: SnapshotHolder): Promise<SnapshotOutcome> {
    const { origin, name, head, size, details, zoteroItem, password = null } = original
    // Judged by its start first, so that a video is never loaded.
    const identity = identifyFormat(name, head, size)
    if (!identity.ok) return identity
    return this.blobs.withCopy(await original.load(), async (copy) => {
      const own = findFileChoices(this.db, origin, copy.blob)
      if (own) write(this.db, () => carryFileChoices(this.db, origin, copy.blob, own))
      const choices = withDefaults(this.defaults(), own)
      const ids = possibleLinesOf(choices).map((lines) => idOf(copy.blob, identity.format.id, original, lines))
      const known = this.holdIfKnown(ids, copy, holder)
      if (known) return known
      // The copy is parsed, not the original, so the text always matches the saved bytes.
      const outcome = await this.parser.parse(
        { path: copy.path, name, password, isFetched: !isFile(origin), ...choices },
        holder.signal,
      )
      if (outcome.ok) {
        const { document, used } = outcome
        const id = idOf(copy.blob, identity.format.id, original, onlyUsed(linesOf(choices), used))
        return this.store({ ...document, ...details, id, origin, zoteroItem, used }, copy, holder)
      }
      // Passwords are not stored, so a locked file keeps the snapshot that an earlier version of the reader made.
      const earlier =
        outcome.cause === 'password' && password === null && latestSnapshotOf(this.db, copy.blob, zoteroItem ?? null)
      const kept = earlier && this.holdIfKnown([earlier], copy, holder)
      return kept && kept.ok ? { ...kept, isLocked: true } : outcome
    })
  }

  /**
   * Reads a snapshot's saved bytes again if today's reader, or the user's latest choices, could give
   * another text. Null if they could not. `origin` is the path or address that it goes by.
   */
  async renew(snapshotId: string, origin: string, holder: SnapshotHolder): Promise<SnapshotOutcome | null> {
    const [blob, format] = [blobOf(this.db, snapshotId), findSnapshotHead(this.db, snapshotId)?.format]
    const used = choicesUsedBy(this.db, snapshotId)
    // A picture takes long to read, and hides nothing.
    if (!blob || !format || (format === 'image' && !used.usesOcr)) return null
    const formatId = FORMATS.find(({ extensions }) => extensions.includes(format))?.id ?? format
    const choices = withDefaults(this.defaults(), findFileChoices(this.db, origin, blob))
    const from = { origin, zoteroItem: zoteroItemOf(this.db, snapshotId) }
    if (idOf(blob, formatId, from, onlyUsed(linesOf(choices), used)) === snapshotId) return null
    const path = await recoverCopy(this.db, this.blobs, blob)
    if (!path) return failure('crashed', 'Its saved copy is missing, so it cannot be read again. Add it again.')
    const head = await readHead(path)
    return this.take(
      { ...from, name: `copy.${format}`, head, size: head.length, load: () => Promise.resolve({ path }) },
      holder,
    )
  }

  /** Removes the snapshots that nothing holds: text, index entries and bytes. */
  async sweep(signal: AbortSignal): Promise<void> {
    expireUnlocked(this.db, this.host.now())
    for await (const blob of deleteUnusedSnapshots(this.db, signal)) await this.blobs.removeIfUnused(blob)
    await this.blobs.removeAbandoned()
  }

  private holdIfKnown(ids: string[], copy: Copy, holder: SnapshotHolder): SnapshotOutcome | null {
    holder.signal.throwIfAborted()
    return write(this.db, () => {
      for (const id of ids) {
        const known = findWholeSnapshot(this.db, id)
        if (!known) continue
        this.blobs.keep(copy)
        if (!holder.hold(id)) return UNWANTED
        return { ok: true, snapshotId: id, warning: known.warning, used: choicesUsedBy(this.db, id) }
      }
      return null
    })
  }

  /** Every step may be repeated, so a crash half-way, or another process at the same bytes, does no harm. */
  private async store(
    document: Document & Provenance & { id: string; used: ChoicesUsed },
    copy: Copy,
    holder: SnapshotHolder,
  ): Promise<SnapshotOutcome> {
    const { db } = this
    const { id, text, passages, entries, scans, warning, hidden, isPartial, used } = document
    const index = passageIndexer(db, document)
    const begin = (): void => {
      const savedAt = this.host.now().toISOString()
      if (!insertSnapshot(db, { ...document, blob: copy.blob, savedAt, extractorVersion: EXTRACTOR_VERSION })) return
      setUnfinished(db, id, true)
      if (entries.length > 0) insertBibliography(db, id, entries)
      insertReading(db, id, { hidden, isPartial, ...used })
      if (scans.length > 0) insertScans(db, id, scans)
      saveAnnotations(db, id, document.annotations)
    }
    const step = (from: number): void => {
      if (from === 0) begin()
      if (!holder.hold(id)) throw new UnwantedError()
      if (from === 0) this.blobs.keep(copy)
      const some = passages.slice(from, from + PASSAGES_A_STEP)
      insertPassages(
        db,
        some.map((passage) => ({ ...passage, snapshotId: id, text: text.slice(passage.start, passage.end) })),
        index,
      )
      if (from + PASSAGES_A_STEP >= passages.length) setUnfinished(db, id, false)
    }
    try {
      for (let from = 0; from === 0 || from < passages.length; from += PASSAGES_A_STEP) {
        await setImmediate(undefined, { signal: holder.signal })
        write(db, () => step(from))
      }
      return { ok: true, snapshotId: id, warning, used }
    } catch (error) {
      if (error instanceof UnwantedError) return UNWANTED
      throw error
    }
  }
}

function idOf(blob: string, formatId: string, { origin, zoteroItem }: Provenance, choices: string[]): string {
  // A saved page is read whole, and a fetched one is not.
  const reader = formatId === 'html' && isFile(origin) ? 'saved html' : formatId
  const key = [blob, reader, EXTRACTOR_VERSION, ...choices, ...(zoteroItem ? [zoteroItem] : [])].join(' ')
  return hash('sha256', key).slice(0, 24)
}

/** Rolls back a step, so that a file that was forgotten while it was being parsed is never written. */
class UnwantedError extends Error {}
