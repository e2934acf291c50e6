import { describeTurn } from '@shared/ask/kind'
import { USUAL_EXPORT } from '@shared/contract/export'
import { describeMetrics } from '@shared/contract/model-words'
import { problemOf, resultOf } from '@shared/runs/result'
import { KINDS } from '@shared/runs/tasks'
import { isFinished, isStopped, openPromptOf, type RunView } from '@shared/runs/view'
import { reportOf } from '@shared/table/report'
import type { Workspace } from '../../workspace/types'
import type { RunIds } from './lookup'
import { commandLine, EXIT, ignoreClosedPipe, print, printJson, tell, type ExitStatus, type JsonOption } from './output'
import { renderPrompt } from './terminal/render-prompt'
import { renderAnswer, renderRefresh, renderReport } from './terminal/render-report'
import { printable, screenOf } from './terminal/text'

/** The report, or what the run waits for, on standard output; what to do next on standard error. */
export async function printResult(
  workspace: Workspace,
  { threadId, runId }: RunIds,
  view: RunView,
  { json }: JsonOption,
): Promise<void> {
  const report = isFinished(view.status) ? reportOf(view) : null
  const markdown = report
    ? String(
        (
          await workspace.call('exportReport', {
            runId,
            format: 'md',
            isPlainText: true,
            options: { ...USUAL_EXPORT, clean: false },
          })
        ).content,
      )
    : ''
  const prompt = openPromptOf(view)
  const screen = screenOf(process.stdout)

  if (report && view.refresh && !json && process.stdout.isTTY) await print(renderRefresh(view.refresh, screen))
  if (json) await printJson(resultOf(threadId, view, markdown))
  else if (prompt) await print(renderPrompt(prompt, screen))
  else if (report)
    await print(
      process.stdout.isTTY ? (view.turn ? renderAnswer : renderReport)(report, screen) : printable(markdown.trimEnd()),
    )
  // Markdown holds no advice for the user.
  if (!json && !process.stdout.isTTY) for (const note of report?.notes ?? []) tell(printable(`Note: ${note}`))
  tell(`\n${closingWords(threadId, view)}`)
}

/** The same, as the last thing that a command does. */
export async function endWithResult(
  workspace: Workspace,
  ids: RunIds,
  view: RunView,
  options: JsonOption,
): Promise<ExitStatus> {
  await printResult(workspace, ids, view, options).catch(ignoreClosedPipe)
  if (isFinished(view.status)) return EXIT.done
  return view.status === 'waiting' ? EXIT.waiting : EXIT.failed
}

function closingWords(id: string, view: RunView): string {
  const resume = commandLine(`resume ${id}`)
  if (view.status === 'running') return `Thread ${id} is still running, in the window or in another command.`
  if (isStopped(view.status)) {
    const withoutModel = view.problem?.cause === 'model' ? `\nOr finish without a model: ${resume} --quotes-only` : ''
    const used = view.usage.length > 0 ? `\nSo far: ${describeMetrics(view.metrics)}` : ''
    const withMessage = KINDS[view.task.kind].takesSteering ? `\nOr change its course: ${resume} --message "…"` : ''
    return `${problemOf(view)}${used}\nNothing is lost. Continue with: ${resume}${withMessage}${withoutModel}`
  }
  const prompt = openPromptOf(view)
  switch (prompt?.kind) {
    case 'clarify':
      return `Waiting for your answer.\n  Answer:  ${resume} --answer "…"\n  Skip it: ${resume} --yes`
    case 'brief': {
      const sharing = prompt.offersSharing
        ? '\nApprove with --share-documents to let your documents inform web searches.'
        : ''
      return `Waiting for your approval.\n  Approve:   ${resume} --yes\n  Change it: ${resume} --answer "…"${sharing}`
    }
    case 'columns':
      return `Waiting for your approval.\n  Fill the table:     ${resume} --yes\n  Change the columns: ${resume} --answer "…"`
    case 'tool':
      return `Waiting for your approval.\n  Allow it: ${resume} --answer allow\n  Decline:  ${resume} --answer deny`
    case undefined:
      return `${view.turn ? `${describeTurn(view.turn)}\n` : ''}Thread ${id} · ${describeMetrics(view.metrics)}`
  }
}
