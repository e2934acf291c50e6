import { createHash } from 'node:crypto'
import { HEAD_BYTES, identifyFormat } from '../documents/identify'
import type { Document, ParseFailure, Parser } from '../documents/types'
import { EXTRACTOR_VERSION } from '../documents/version'
import type { Host } from '../host'
import type { Blobs } from '../store/blobs'
import { type Database, write } from '../store/database'
import { insertPassages, type NewPassage } from '../store/passages'
import { deleteUnusedSnapshots, findSnapshotHead, insertSnapshot, isBlobUsed } from '../store/snapshots'
import { indexableText } from './terms'

export type SnapshotOutcome = { ok: true; snapshotId: string; warning: string | null } | ParseFailure

export interface Original {
  /** A path or an address. */
  origin: string
  /** A file name, whose extension tells text formats apart. */
  name: string
  bytes: Uint8Array<ArrayBuffer>
  /** What is known of it from elsewhere than its bytes. */
  details?: Pick<Document, 'title' | 'authors' | 'published' | 'doi'>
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

  async take({ origin, name, bytes, details }: Original, signal: AbortSignal): Promise<SnapshotOutcome> {
    const identity = identifyFormat(name, bytes.subarray(0, HEAD_BYTES), bytes.length)
    if (!identity.ok) return identity
    const blob = await this.blobs.save(bytes)
    const id = createHash('sha256')
      .update(`${blob} ${identity.format.id} ${EXTRACTOR_VERSION}`)
      .digest('hex')
      .slice(0, 24)
    const known = findSnapshotHead(this.db, id)
    if (known) return { ok: true, snapshotId: id, warning: known.warning }

    this.inUse.set(blob, (this.inUse.get(blob) ?? 0) + 1)
    try {
      // The copy is parsed, not the original, so the text always matches the saved bytes.
      const outcome = await this.parser.parse({ path: this.blobs.pathOf(blob), name, password: null }, signal)
      if (!outcome.ok) return outcome
      const document = { ...outcome.document, ...details }
      const savedAt = this.host.now().toISOString()
      write(this.db, () => {
        if (insertSnapshot(this.db, { ...document, id, blob, origin, savedAt, extractorVersion: EXTRACTOR_VERSION })) {
          insertPassages(this.db, passagesToStore(id, document))
        }
      })
      return { ok: true, snapshotId: id, warning: document.warning }
    } finally {
      const others = (this.inUse.get(blob) ?? 1) - 1
      if (others === 0) this.inUse.delete(blob)
      else this.inUse.set(blob, others)
      await this.removeIfUnused(blob)
    }
  }

  /** Removes those of the snapshots that nothing else holds: text, index entries and bytes. */
  async discard(snapshotIds: string[]): Promise<void> {
    await Promise.all(deleteUnusedSnapshots(this.db, snapshotIds).map((blob) => this.removeIfUnused(blob)))
  }

  private async removeIfUnused(blob: string): Promise<void> {
    if (!this.inUse.has(blob) && !isBlobUsed(this.db, blob)) await this.blobs.remove(blob)
  }
}

function passagesToStore(snapshotId: string, { passages, text, title }: Document): NewPassage[] {
  return passages.map((passage) => {
    const own = text.slice(passage.start, passage.end)
    const context = [...new Set([title, passage.context])].filter(Boolean).join('\n')
    return {
      passage: { ...passage, snapshotId, text: own },
      indexed: passage.kind === 'references' ? null : { context: indexableText(context), text: indexableText(own) },
    }
  })
}
