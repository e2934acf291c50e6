import { EXITS } from '@shared/ask/turns'
import { describeMetrics } from '@shared/contract/model-words'
import { countOf, shorten } from '@shared/format/words'
import { sentencesOf, textOf, VERDICTS } from '@shared/report/reading'
import type { RunView } from '@shared/runs/view'
import { oneLine } from '../../frontends/cli/terminal/text'

const NOTHING_YET = 'Nothing has been asked yet.'
const LONGEST_ANSWER = 400

export function describeState(views: RunView[]): string {
  const last = views.at(-1)
  if (!last) return NOTHING_YET
  const { turn } = last
  const rows = [
    ['Turns', `${views.length}; the last is ${last.status}`],
    ['Used', describeMetrics(last.metrics)],
    ...(turn
      ? [
          ['Nodes', turn.nodes.join(' → ')],
          ...turn.toolCalls.map(({ tool, input, ok }) => ['Tool call', `${tool} ${input}${ok ? '' : ' (failed)'}`]),
          ...turn.errors.map(({ tool, kind, message }) => ['Error', `${tool}, ${kind}: ${message}`]),
          ['Retries', `${turn.retries}`],
          ['Exit', EXITS[turn.exit]],
          [
            'Memory',
            turn.memory.turns === 0
              ? 'every turn, in full'
              : `${countOf(turn.memory.turns, 'turn')} summarised: ${turn.memory.summary}`,
          ],
        ]
      : []),
  ]
  return rows.map(([name = '', value = '']) => `${name.padEnd(11)}${oneLine(value)}`).join('\n')
}

export function describeHistory(views: RunView[]): string {
  const turns = views.map(({ question, report, status }, index) => {
    const sentences = sentencesOf(report?.blocks ?? []).map((sentence) => {
      const verdict = sentence.verdict && VERDICTS[sentence.verdict]
      return `${textOf(sentence)}${verdict?.doubtful ? ` [${verdict.label}]` : ''}`
    })
    return `${index + 1}. ${oneLine(question)}\n   ${shorten(oneLine(sentences.join(' ')), LONGEST_ANSWER) || `(${status})`}`
  })
  return turns.join('\n') || NOTHING_YET
}
