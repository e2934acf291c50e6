import { countOf } from '@shared/words'
import { EXIT, type ExitStatus } from '../exit'
import { commandLine, type JsonOption, print, printJson } from '../output'
import { oneLine } from '../terminal/text'
import { withWorkspace } from '../with-workspace'

export function run(path: string, { json }: JsonOption): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const isFolder = (await workspace.call('listFolders', undefined)).some(({ folder }) => folder === path)
    const { keptBy } = await (isFolder
      ? workspace.call('removeFolder', { folder: path })
      : workspace.call('forgetFile', { path }))
    const keepers = [
      `It is still held by ${countOf(keptBy.length, 'thread')}, for citations or for unfinished research:`,
      ...keptBy.map(({ threadId, title }) => `  ${commandLine(`delete ${threadId}`)}  # ${oneLine(title)}`),
    ]
    const lines = [`Forgot ${oneLine(path)}. Your own copy is untouched.`, ...(keptBy.length > 0 ? keepers : [])]
    await (json ? printJson({ source: path, keptBy }) : print(lines.join('\n')))
    return EXIT.done
  })
}
