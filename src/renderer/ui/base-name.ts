/** The last part of a path, with either kind of separator. */
export function baseNameOf(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part !== '') ?? path
}
