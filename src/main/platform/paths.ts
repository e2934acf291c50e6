import paths, { type PlatformPath } from 'node:path'

/** A folder is within itself. Links are not followed. */
export function isWithin(file: string, folder: string, path: PlatformPath = paths): boolean {
  const way = path.relative(folder, file)
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way)
}

/** What every path inside the folder starts with. The root of a drive, such as `E:\`, has its separator already. */
export function prefixWithin(folder: string, { sep }: PlatformPath = paths): string {
  return folder.endsWith(sep) ? folder : folder + sep
}
