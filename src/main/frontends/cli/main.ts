import { runProgram } from './program'

/** The launcher cannot pass on a SIGKILL, but its channel closes when it dies. */
function dieWithLauncher(): void {
  if (!process.send) return
  const die = (): void => void process.kill(process.pid, 'SIGKILL')
  if (!process.connected) die()
  process.once('disconnect', die)
}

function flush(stream: NodeJS.WriteStream): Promise<void> {
  return new Promise((resolve) => stream.write('', () => resolve()))
}

async function main(): Promise<void> {
  dieWithLauncher()
  const streams = [process.stdout, process.stderr]
  // `print` hears of a failed write through its callback. Progress that nobody reads is no loss.
  for (const stream of streams) stream.on('error', () => {})
  const status = await runProgram(process.argv.slice(2))
  await Promise.all(streams.map(flush))
  process.exit(status)
}

// No top-level await: a lazy chunk that imports this one would wait for it for ever.
void main()
