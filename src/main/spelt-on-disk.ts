import { realpathSync } from 'node:fs'
import paths, { type PlatformPath } from 'node:path'
import { decodedPath } from './path-bytes'

/**
 * The absolute path with the capitals and accents that the disk has. Windows and macOS take `c:\papers` for `C:\Papers`,
 * but the library knows a file by its path, and would index it twice or fail to forget it. Links are not followed.
 */
export function speltOnDisk(
  typed: string,
  path: PlatformPath = paths,
  realPathOf: (path: string) => string = realpathSync.native,
): string {
  const whole = decodedPath(path.resolve(typed))
  const parent = path.dirname(whole)
  if (parent === whole) return whole.replace(/^[a-z]:/, (drive) => drive.toUpperCase())
  const name = path.basename(whole)
  const folded = (text: string): string => text.normalize().toLowerCase()
  let onDisk = name
  try {
    const real = realPathOf(whole)
    const isBeside = path.dirname(real) === realPathOf(parent)
    if (isBeside && folded(path.basename(real)) === folded(name)) onDisk = path.basename(real)
  } catch {
    // What is not there keeps its name as typed.
  }
  return path.join(speltOnDisk(parent, path, realPathOf), onDisk)
}
