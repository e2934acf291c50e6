import { z } from 'zod'
import { asData } from '@shared/format/escaping'
import { countOf } from '@shared/format/words'
import type { Desk } from '../../agent/numbered-passages'
import type { Tool } from '../../agent/tool-loop'
import { parseJsonReply } from '../../models/reply-text'
import type { Source } from '../../store/runs/sources'
import { labelOf, listToolsFor, specOf, UNMARKED, useTool } from '../../tools/mcp-calls'
import { REMARK_TOKENS, type Post } from '../../tools/search-scope'

/** The user's MCP tools that may run unasked. `onResult` is told of each result before it is put on the desk. */
export async function usersTools(post: Post, desk: Desk, onResult: (source: Source) => void): Promise<Tool[]> {
  const { run, branch, lane, assignment } = post
  const { tools } = await listToolsFor(assignment.question, run, branch)
  return tools.map((tool) => ({
    spec: specOf(tool),
    reads: true,
    async call(args, id) {
      const input = parseJsonReply(args.trim() || '{}', z.looseObject({}))
      if (input === null) return 'Invalid arguments. Give a JSON object.'
      const label = labelOf(tool)
      const step = lane.step(id, `Using ${label}`)
      const used = await useTool(run, branch, { tool, input, isApproved: false })
      if (used.state !== 'done') {
        const reason = used.state === 'failed' ? used.reason : UNMARKED
        step.failed(`Could not use ${label}`, reason)
        return asData(reason)
      }
      const { source, remark } = used
      step.done(`Used ${label}`, remark)
      const note = asData(remark ?? '')
      if (!source?.snapshotId) return `It gave no text. ${note}`
      onResult(source)
      const passages = run.corpus([source]).passagesOf(source.snapshotId)
      return (tokens) => {
        const { text, left } = desk.show(passages, tokens - 2 * REMARK_TOKENS)
        const rest = left > 0 && `${countOf(left, 'more passage')} follow: read it as a file to see them.`
        return [text, rest, note].filter(Boolean).join('\n') || 'Nothing new: you have seen this result.'
      }
    },
  }))
}
