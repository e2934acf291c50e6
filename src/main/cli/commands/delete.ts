import { findThread } from '../../frontends/cli/find-thread'
import { print, printJson, tellOfSetAside, type JsonOption } from '../../frontends/cli/output'
import { oneLine } from '../../frontends/cli/terminal/text'
import { withWorkspace } from '../../frontends/cli/with-workspace'
import { EXIT, type ExitStatus } from '../exit'

export function run(thread: string, { json }: JsonOption): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const { threadId, title } = await findThread(workspace, thread)
    await workspace.call('deleteThread', { threadId })
    await (json ? printJson({ threadId, deleted: true }) : print(`Deleted “${oneLine(title)}”.`))
    tellOfSetAside(await workspace.setAside())
    return EXIT.done
  })
}
