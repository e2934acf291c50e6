import { EXIT, type ExitStatus } from '../exit'
import { findThread } from '../find-thread'
import { type JsonOption, print, printJson, tellOfSetAside } from '../output'
import { oneLine } from '../terminal/text'
import { withWorkspace } from '../with-workspace'

export function run(thread: string, { json }: JsonOption): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const { threadId, title } = await findThread(workspace, thread)
    await workspace.call('deleteThread', { threadId })
    await (json ? printJson({ threadId, deleted: true }) : print(`Deleted “${oneLine(title)}”.`))
    tellOfSetAside(await workspace.setAside())
    return EXIT.done
  })
}
