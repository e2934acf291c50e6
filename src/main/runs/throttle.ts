/** Throttled work may take at most 1/5 of the process's time. */
const IDLE_FACTOR = 5

/** Does the first piece of work at once and, of those that follow too soon, only the last. */
export class Throttle {
  private timer: NodeJS.Timeout | null = null
  private pending: (() => void) | null = null

  constructor(private readonly intervalMs: number = 80) {}

  run(work: () => void): void {
    this.pending = work
    if (this.timer === null) this.flush()
  }

  drop(): void {
    this.pending = null
  }

  private flush(): void {
    const work = this.pending
    this.pending = this.timer = null
    if (work === null) return
    const startedAt = performance.now()
    work()
    const rest = Math.max(this.intervalMs, (performance.now() - startedAt) * IDLE_FACTOR)
    this.timer = setTimeout(() => this.flush(), rest).unref()
  }
}
