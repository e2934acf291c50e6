import { isAbsolute, relative, sep } from 'node:path'

/** A folder is within itself. Links are not followed. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}
