import { describeMissing } from '@shared/contract/data'
import { countOf } from '@shared/format/words'
import { EXIT, printJson, tell, type ExitStatus, type JsonOption } from '../output'
import { createStatusLine } from '../terminal/live-steps'
import { withWorkspace } from '../with-workspace'

export function run({ out, json }: JsonOption & { out: string }): Promise<ExitStatus> {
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
