import { createHash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import { identifyFormat } from '../documents/identify'
import type { Document, ParseFailure, Parser } from '../documents/types'
import { EXTRACTOR_VERSION } from '../documents/version'
import type { Host } from '../host'
import type { Blobs } from '../store/blobs'
import { type Database, write } from '../store/database'
import { insertBibliography } from '../store/details'
import { deleteUnusedSnapshots } from '../store/erase'
import { insertPassages, type NewPassage } from '../store/passages'
import { findWholeSnapshot, insertScans, insertSnapshot, isBlobUsed, setUnfinished } from '../store/snapshots'
import { indexableText } from './terms'

/** A few milliseconds of indexing, after which the process answers whatever else is waiting. */
const PASSAGES_A_STEP = 40

export type SnapshotOutcome = { ok: true; snapshotId: string; warning: string | null } | ParseFailure

export interface Original {
  /** A path or an address. */
  origin: string
  /** A file name, whose extension tells text formats apart. */
  name: string
  /** Its first `HEAD_BYTES`. */
  head: Uint8Array
  size: number
  /** Its bytes, or the file to copy them from. */
  load(): Promise<Uint8Array<ArrayBuffer> | { path: string }>
  password?: string
  /** What is known of it from elsewhere than its bytes. */
  details?: Pick<Document, 'title' | 'authors' | 'published' | 'doi'>
}

export interface Taker {
  signal: AbortSignal
  /** Records who wants the snapshot, in the transaction that finds or makes it: one that nothing holds is swept away. */
  hold(snapshotId: string): void
}

/** Turns bytes into an immutable, searchable snapshot. The same bytes give the same snapshot, parsed once. */
export class Snapshotter {
  /** Blobs that are saved but have no row yet, with how many calls are working on each. */
  private readonly inUse = new Map<string, number>()

  constructor(
    private readonly db: Database,
    private readonly blobs: Blobs,
    private readonly parser: Parser,
    private readonly host: Pick<Host, 'now'>,
  ) {}

  async take(original: Original, taker: Taker): Promise<SnapshotOutcome> {
    const { origin, name, head, size, details, password = null } = original
    // Judged by its start first, so that a video is never loaded.
    const identity = identifyFormat(name, head, size)
    if (!identity.ok) return identity
    const content = await original.load()
    const blob = await (content instanceof Uint8Array ? this.blobs.save(content) : this.blobs.saveFile(content.path))
    const id = createHash('sha256')
      .update(`${blob} ${identity.format.id} ${EXTRACTOR_VERSION}`)
      .digest('hex')
      .slice(0, 24)

    this.inUse.set(blob, (this.inUse.get(blob) ?? 0) + 1)
    try {
      const known = this.holdIfKnown(id, taker)
      if (known) return { ok: true, snapshotId: id, warning: known.warning }
      // The copy is parsed, not the original, so the text always matches the saved bytes.
      const outcome = await this.parser.parse({ path: this.blobs.pathOf(blob), name, password }, taker.signal)
      if (!outcome.ok) return outcome
      await this.store({ ...outcome.document, ...details, id, blob, origin }, taker)
      return { ok: true, snapshotId: id, warning: outcome.document.warning }
    } finally {
      const others = (this.inUse.get(blob) ?? 1) - 1
      if (others === 0) this.inUse.delete(blob)
      else this.inUse.set(blob, others)
      await this.removeIfUnused(blob)
    }
  }

  /** Removes the snapshots that nothing holds: text, index entries and bytes. */
  async sweep(signal: AbortSignal): Promise<void> {
    for await (const blob of deleteUnusedSnapshots(this.db, signal)) await this.removeIfUnused(blob)
  }

  private holdIfKnown(id: string, taker: Taker): { warning: string | null } | undefined {
    taker.signal.throwIfAborted()
    return write(this.db, () => {
      const known = findWholeSnapshot(this.db, id)
      if (known) taker.hold(id)
      return known
    })
  }

  /** Every step may be repeated, so a crash half-way, or another process at the same bytes, does no harm. */
  private async store(document: Document & { id: string; blob: string; origin: string }, taker: Taker): Promise<void> {
    const { db } = this
    const { id, passages, entries, scans } = document
    const begin = (): void => {
      const savedAt = this.host.now().toISOString()
      if (insertSnapshot(db, { ...document, savedAt, extractorVersion: EXTRACTOR_VERSION })) {
        setUnfinished(db, id, true)
        if (entries.length > 0) insertBibliography(db, id, entries)
        if (scans.length > 0) insertScans(db, id, scans)
      }
      taker.hold(id)
    }
    for (let from = 0; from === 0 || from < passages.length; from += PASSAGES_A_STEP) {
      await setImmediate(undefined, { signal: taker.signal })
      write(db, () => {
        if (from === 0) begin()
        insertPassages(db, passagesToStore(id, document, passages.slice(from, from + PASSAGES_A_STEP)))
        if (from + PASSAGES_A_STEP >= passages.length) setUnfinished(db, id, false)
      })
    }
  }

  private async removeIfUnused(blob: string): Promise<void> {
    if (this.db.open && !this.inUse.has(blob) && !isBlobUsed(this.db, blob)) await this.blobs.remove(blob)
  }
}

function passagesToStore(snapshotId: string, { text, title }: Document, passages: Document['passages']): NewPassage[] {
  return passages.map((passage) => {
    const own = text.slice(passage.start, passage.end)
    const context = [...new Set([title, passage.context])].filter(Boolean).join('\n')
    return {
      passage: { ...passage, snapshotId, text: own },
      indexed: passage.kind === 'references' ? null : { context: indexableText(context), text: indexableText(own) },
    }
  })
}
