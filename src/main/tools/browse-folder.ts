import { resolve } from 'node:path'
import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { countOf, shorten } from '@shared/format/words'
import { defineTool, type Tool } from '../agent/tool-loop'
import { reasonToIgnore } from '../library/files/file-problems'
import { RefusedError, type FilesystemServer } from '../library/files/filesystem-server'
import { nameWithin } from '../library/files/walk'
import type { ResearcherContext } from './search-scope'

const MAX_NAMES = 200

/** Browsing, through the file server. The model sees paths within the folder, never where the folder is. */
export function folderTools(folder: string, { run, branch, lane }: ResearcherContext): Tool[] {
  const browse = (
    kind: string,
    request: string,
    within: string,
    work: (server: FilesystemServer) => Promise<string[]>,
  ): Promise<string[] | null> =>
    branch.record(kind, request, z.array(z.string()).nullable(), async () => {
      try {
        const exclusionOf = run.library.exclusions.byPath()
        if (exclusionOf(folder)) return null
        const names = await run.library.browse(folder, work)
        return names
          .filter((name) => !exclusionOf(resolve(within, name)))
          .toSorted()
          .slice(0, MAX_NAMES)
      } catch (error) {
        if (error instanceof RefusedError) return null
        throw error
      }
    })

  return [
    defineTool({
      name: 'list_directory',
      description: 'Lists a directory of the user’s folder. "." is the folder itself.',
      schema: z.object({ path: z.string() }),
      async run({ path }, id) {
        const what = /^\.?\/?$/.test(path) ? 'the folder' : shorten(path, 80)
        const step = lane.step(id, `Listing ${what}`)
        const directory = resolve(folder, path === '/' ? '.' : path)
        const names = await browse('list', path, directory, async (server) => {
          const entries = await server.list(directory)
          return entries
            .filter(({ name }) => !reasonToIgnore(name))
            .map(({ name, isDirectory }) => (isDirectory ? `${name}/` : name))
        })
        if (names === null) step.failed(`Could not list ${what}`, 'It is not a directory inside the folder.')
        else step.done(`Listed ${what}`, countOf(names.length, 'entry', 'entries'))
        return names === null
          ? 'That is not a directory inside the user’s folder.'
          : asData(names.join('\n')) || 'It is empty.'
      },
    }),
    defineTool({
      name: 'find_files',
      description: 'Finds files by name, with a case-sensitive glob such as **/*.pdf. It does not look inside them.',
      schema: z.object({ pattern: z.string().min(1).max(200) }),
      async run({ pattern }, id) {
        const step = lane.step(id, `Looking for files named ${pattern}`)
        const glob = pattern.includes('/') ? pattern : `**/${pattern}`
        const names = await browse('find', glob, folder, async (server) =>
          (await server.find(glob)).map((path) => nameWithin(folder, path)),
        )
        step.done(`Looked for files named ${pattern}`, countOf(names?.length ?? 0, 'match', 'matches'))
        return asData(names?.join('\n') ?? '') || 'No file has such a name.'
      },
    }),
  ]
}
