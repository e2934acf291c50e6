import { describeMissing } from '@shared/contract/data'
import { countOf } from '@shared/format/words'
import { createNodeHost } from '../../../platform/node-host'
import { describeData, restore } from '../../../workspace/data-handlers'
import { commandLine, EXIT, printJson, tell, type ExitStatus, type JsonOption } from '../output'
import { createStatusLine } from '../terminal/live-steps'
import { withWorkspace } from '../with-workspace'

export function backUp({ out, json }: JsonOption & { out: string }): Promise<ExitStatus> {
  return withWorkspace(async (workspace) => {
    const statusLine = createStatusLine()
    statusLine.set('Backing up')
    const backup = await workspace.call('backUp', { out }).finally(() => statusLine.clear())
    if (json) await printJson(backup)
    else tell(`Wrote ${out}, with ${countOf(backup.threads, 'thread')}, the library and the settings, and no keys.`)
    if (backup.missingCopies > 0) tell(describeMissing(backup.missingCopies))
    return EXIT.done
  })
}

/** It opens no workspace, since the present database may be damaged. */
export async function restoreBackup(file: string, { json }: JsonOption): Promise<ExitStatus> {
  const host = createNodeHost()
  const statusLine = createStatusLine()
  statusLine.set('Restoring')
  const restored = await restore(host, file).finally(() => statusLine.clear())
  const { threads, missingCopies, setAside } = restored
  if (json) await printJson({ file, ...restored })
  else tell(`Restored ${countOf(threads, 'thread')}, the library and the settings.`)
  if (missingCopies > 0) tell(describeMissing(missingCopies))
  if (setAside === null) return EXIT.done
  tell(`What was there before is kept in ${setAside}`)
  const earlier = describeData(host, null).setAside.find(({ folder }) => folder === setAside)?.copy
  if (earlier?.file.endsWith('.db')) tell(`To go back to it: ${commandLine(`restore "${earlier.file}"`)}`)
  return EXIT.done
}
