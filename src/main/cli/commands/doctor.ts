import { modelNameOf } from '@shared/model-words'
import { checkUp } from '../checkup'
import { EXIT, type ExitStatus } from '../exit'
import { ignoreClosedPipe, type JsonOption, print, printJson } from '../output'
import { renderCheckup } from '../terminal/render-checkup'
import { createStatusLine } from '../terminal/status-line'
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
