import type { FolderFile } from '../../store/folder-files'

/** Enough to keep the parsers busy while the next files are being copied and the last ones stored. */
export const FILES_AT_ONCE = 6

/** The files of one folder that are still to be read: those that a run is waiting for first, then the newest. */
export class ReadQueue {
  /** The next is last. */
  private waiting: FolderFile[] = []
  private readonly reading = new Set<FolderFile>()
  private urgent: ReadonlySet<string> = new Set()
  private advance: (() => void) | null = null

  get size(): number {
    return this.waiting.length + this.reading.size
  }

  countOf(paths: ReadonlySet<string>): number {
    return [...this.waiting, ...this.reading].filter(({ path }) => paths.has(path)).length
  }

  replace(files: FolderFile[]): void {
    const underWay = new Map([...this.reading].map(({ path, fingerprint }) => [path, fingerprint]))
    this.waiting = files
      .filter(({ path, fingerprint }) => underWay.get(path) !== fingerprint)
      .toSorted((a, b) => ((a.modifiedAt ?? '') < (b.modifiedAt ?? '') ? -1 : 1))
    this.hurry(this.urgent)
    this.advance?.()
  }

  hurry(paths: ReadonlySet<string>): void {
    this.urgent = paths
    this.waiting.sort((a, b) => Number(paths.has(a.path)) - Number(paths.has(b.path)))
  }

  /** Reads until none is left. After a failure it starts no more, and rejects once those under way have ended. */
  drain(read: (file: FolderFile) => Promise<unknown>): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>()
    const errors: unknown[] = []
    const advance = (): void => {
      while (errors.length === 0 && this.reading.size < FILES_AT_ONCE) {
        const file = this.waiting.pop()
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
      if (this.reading.size > 0) return
      this.advance = null
      if (errors.length === 0) resolve()
      else reject(errors[0])
    }
    this.advance = advance
    advance()
    return promise
  }
}
