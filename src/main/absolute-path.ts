import { homedir } from 'node:os'
import { resolve } from 'node:path'

/** Of a path from a file of variables or a setting, where no shell has expanded `~`. */
export function absolutePath(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, homedir))
}
