import { modelNameOf } from '@shared/contract/model-words'
import { checkUp, renderCheckup } from '../checkup'
import { EXIT, ignoreClosedPipe, print, printJson, type ExitStatus, type JsonOption } from '../output'
import { createStatusLine } from '../terminal/live-steps'
import { oneLine, screenOf } from '../terminal/text'
import { withWorkspace } from '../with-workspace'

export async function run({ json }: JsonOption): Promise<ExitStatus> {
  const statusLine = createStatusLine()
  const checkup = await withWorkspace((workspace, host) =>
    checkUp(workspace, host, (model) => statusLine.set(`Testing ${oneLine(modelNameOf(model))}`)),
  ).finally(() => statusLine.clear())
  await (json ? printJson(checkup) : print(renderCheckup(checkup, screenOf(process.stdout)))).catch(ignoreClosedPipe)
  return checkup.ok ? EXIT.done : EXIT.failed
}
