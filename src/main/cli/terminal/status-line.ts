import { wrap } from '../../frontends/cli/terminal/text'

export interface StatusLine {
  /** Takes printable text, which may be styled. */
  set(text: string | (() => string)): void
  /** Removes the line until it is set again. */
  clear(): void
}

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const FRAME_MS = 80
const ERASE_LINE = '\r\u001B[2K'

export function canRedraw(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb'
}

/** One line with a spinner on standard error, drawn over itself. Shows nothing where that cannot be done. */
export function createStatusLine(): StatusLine {
  let current: Parameters<StatusLine['set']>[0] = ''
  let frame = 0
  let timer: NodeJS.Timeout | null = null
  const draw = (): void => {
    const text = typeof current === 'string' ? current : current()
    const [line] = wrap(text, (process.stderr.columns || 80) - 1, `${FRAMES[frame++ % FRAMES.length]} `).split('\n')
    process.stderr.write(`${ERASE_LINE}${line}`)
  }
  return {
    set(text) {
      current = text
      if (timer !== null || !canRedraw()) return
      timer = setInterval(draw, FRAME_MS)
      draw()
    },
    clear() {
      if (timer === null) return
      clearInterval(timer)
      timer = null
      process.stderr.write(ERASE_LINE)
    },
  }
}
