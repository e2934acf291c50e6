import { claimPairSchema, type CheckedPair } from '@shared/contract/ipc'
import { describeBytes } from '@shared/contract/model-words'
import { countOf } from '@shared/format/words'
import { describeCalculation, flagTextOf, isDoubt, judgeOf } from '@shared/report/reading'
import type { Workspace } from '../../../workspace/types'
import { readJsonLines } from '../inputs'
import { EXIT, print, printJson, tell, wantsJsonLines, type ExitStatus, type JsonOption } from '../output'
import { createStatusLine } from '../terminal/live-steps'
import { oneLine, screenOf, wrap } from '../terminal/text'
import { withWorkspace } from '../with-workspace'

interface Options extends JsonOption {
  pairs: string
}

const PAIR_LINES = {
  schema: claimPairSchema,
  singular: 'pair',
  plural: 'pairs',
  example: '{"id": "c1", "claim": "what is said", "evidence": "the passage"}',
}

/** Enough to fill a few of the model's batches, and few enough that a failure loses little. */
const CHUNK_SIZE = 40

export async function run(options: Options): Promise<ExitStatus> {
  const pairs = await readJsonLines(options.pairs, PAIR_LINES)
  const statusLine = createStatusLine()
  return withWorkspace(async (workspace) => {
    await tellOfDownload(workspace)
    let unchecked = 0
    for (let done = 0; done < pairs.length; done += CHUNK_SIZE) {
      statusLine.set(`Checking · ${done} of ${pairs.length}`)
      const checked = await workspace
        .call('checkClaims', { pairs: pairs.slice(done, done + CHUNK_SIZE) })
        .finally(() => statusLine.clear())
      unchecked += checked.filter(({ verdict, reason }) => verdict === 'unchecked' && reason === null).length
      for (const pair of checked) await (wantsJsonLines(options) ? printJson(pair) : print(render(pair)))
    }
    if (unchecked > 0) await explainUnchecked(workspace, unchecked)
    return EXIT.done
  })
}

async function tellOfDownload(workspace: Workspace): Promise<void> {
  const { activeModels } = await workspace.call('getSettings', undefined)
  const { checking, checker } = await workspace.call('getSearchModels', undefined)
  if (activeModels.length > 0 || checking !== 'on' || checker.state !== 'absent') return
  const size = describeBytes(checker.totalBytes - checker.receivedBytes)
  tell(`The first claim that needs the checking model will wait for its download (${size}).`)
}

async function explainUnchecked(workspace: Workspace, count: number): Promise<void> {
  const { activeModels } = await workspace.call('getSettings', undefined)
  const { checking, checker } = await workspace.call('getSearchModels', undefined)
  const why =
    activeModels.length > 0
      ? 'The model gave no verdict.'
      : (checker.problem ??
        (checker.state === 'ready' && checking !== 'off'
          ? 'The local model reads only English. Choose a chat model for other languages.'
          : 'Choose a chat model, or set FOOTNOTE_LOCAL_MODELS=download for the local one.'))
  tell(`${countOf(count, 'claim')} could not be judged. ${why}`)
}

function render(pair: CheckedPair): string {
  const screen = screenOf(process.stdout)
  const working = pair.calculation && describeCalculation({ ...pair, calculations: [pair.calculation.expression] })
  const why = [judgeOf(pair), pair.reason, working].flatMap((part) => (part ? ` · ${oneLine(part)}` : [])).join('')
  const verdict = screen.paint(isDoubt(pair) ? 'yellow' : 'bold', flagTextOf(pair))
  return wrap(`${oneLine(String(pair.id))}  ${verdict}${screen.paint('dim', why)}`, screen.width, '', '  ')
}
