import type { FolderFile } from '../../store/library/folders'
import { FILES_AT_ONCE } from '../files/file-reader'

/**
 * Large files are read one for each parser, with one more that is being copied or stored. More would only take memory,
 * and delay a file that a run asks for.
 */
const LARGE = { bytes: 1_000_000, atOnce: 3 }

/** A run's hold on the queue. */
export interface Reservation {
  /** These files may start, and no others but those of other reservations. */
  allow(paths: ReadonlySet<string>): void
  release(): void
}

/** The files of one folder that are still to be read: those that a run is waiting for first, then the newest. */
export class ReadQueue {
  /** In reverse order: the next file to read is the last. */
  private waiting: FolderFile[] = []
  private readonly reading = new Set<FolderFile>()
  private readonly reserved = new Map<Reservation, ReadonlySet<string>>()
  private advance: (() => void) | null = null

  get size(): number {
    return this.waiting.length + this.reading.size
  }

  get files(): FolderFile[] {
    return [...this.waiting, ...this.reading]
  }

  replace(files: FolderFile[]): void {
    const underWay = new Map([...this.reading].map(({ path, fingerprint }) => [path, fingerprint]))
    this.waiting = files
      .filter(({ path, fingerprint }) => underWay.get(path) !== fingerprint)
      .toSorted((a, b) => ((a.modifiedAt ?? '') < (b.modifiedAt ?? '') ? -1 : 1))
    this.advance?.()
  }

  /** Starts no file until the reservation allows it or is released, so that what a run needs has the processors. */
  reserve(): Reservation {
    const reservation: Reservation = {
      allow: (paths) => {
        this.reserved.set(reservation, paths)
        this.advance?.()
      },
      release: () => {
        this.reserved.delete(reservation)
        this.advance?.()
      },
    }
    this.reserved.set(reservation, new Set())
    return reservation
  }

  /** Reads until none is left. After a failure it starts no more, and rejects once those under way have ended. */
  drain(read: (file: FolderFile) => Promise<unknown>): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>()
    const errors: unknown[] = []
    const advance = (): void => {
      while (errors.length === 0) {
        const file = this.takeNext()
        if (!file) break
        this.reading.add(file)
        void read(file)
          .catch((error: unknown) => {
            errors.push(error)
            // A scan made meanwhile has left it out, as being under way.
            this.waiting.push(file)
          })
          .then(() => {
            this.reading.delete(file)
            advance()
          })
      }
      if (errors.length === 0 ? this.size > 0 : this.reading.size > 0) return
      this.advance = null
      if (errors.length === 0) resolve()
      else reject(errors[0])
    }
    this.advance = advance
    advance()
    return promise
  }

  private takeNext(): FolderFile | undefined {
    const allowed = [...this.reserved.values()]
    const isAllowed = ({ path }: FolderFile): boolean => allowed.length === 0 || allowed.some((some) => some.has(path))
    const underWay = [...this.reading].filter(isAllowed)
    const bytes = underWay.reduce((sum, { size }) => sum + size, 0)
    if (underWay.length >= (bytes > LARGE.bytes ? LARGE.atOnce : FILES_AT_ONCE)) return undefined
    const index = this.waiting.findLastIndex(isAllowed)
    return index < 0 ? undefined : this.waiting.splice(index, 1)[0]
  }
}
