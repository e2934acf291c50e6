/** How long after a rate limit requests keep going one by one. */
const CAUTION_MS = 60_000
/** A wait shorter than this is a hiccup, not a sign that the allowance is tight. */
const TIGHT_WAIT_MS = 1_000

/** The queue in front of a server, shared by every run, so that parallel researchers wait in turn. */
export class RequestQueue {
  private readonly queue: (() => void)[] = []
  private inside = 0
  private opensAt = 0
  private cautiousUntil = 0
  private timer: NodeJS.Timeout | undefined

  constructor(
    private readonly isSerial: boolean,
    private readonly now: () => number,
  ) {}

  get closedForMs(): number {
    return Math.max(0, this.opensAt - this.now())
  }

  closeFor(ms: number): void {
    this.opensAt = Math.max(this.opensAt, this.now() + ms)
    if (ms >= TIGHT_WAIT_MS) this.cautiousUntil = this.opensAt + CAUTION_MS
  }

  /** A retry goes to the front, since the wait that the server named was for that request. */
  async pass<Result>(isRetry: boolean, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    await this.enter(isRetry, signal)
    try {
      return await work()
    } finally {
      this.inside--
      this.admit()
    }
  }

  private enter(isRetry: boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted()
    return new Promise((resolve, reject) => {
      const go = (): void => {
        signal.removeEventListener('abort', leave)
        resolve()
      }
      const leave = (): void => {
        this.queue.splice(this.queue.indexOf(go), 1)
        this.admit()
        reject(signal.reason)
      }
      signal.addEventListener('abort', leave, { once: true })
      if (isRetry) this.queue.unshift(go)
      else this.queue.push(go)
      this.admit()
    })
  }

  private admit(): void {
    clearTimeout(this.timer)
    if (this.queue.length === 0) return
    if (this.closedForMs > 0) {
      // Looked at often, because timers stand still while the machine sleeps and the wait does not.
      this.timer = setTimeout(() => this.admit(), Math.min(this.closedForMs, 250))
      return
    }
    const room = this.isSerial || this.now() < this.cautiousUntil ? 1 : Infinity
    while (this.inside < room && this.queue.length > 0) {
      this.inside++
      this.queue.shift()?.()
    }
  }
}
