import { messageOf } from '@shared/errors'
import { countOf, shorten } from '@shared/format/words'
import { isOutward, type Assignment, type TaskResult } from '../../agent/assignment'
import type { RunContext } from '../../agent/context'
import type { Spend } from '../../agent/spend'
import { visitEach } from '../../graphs/researcher/visit-each'
import { stopsRun } from '../../graphs/shortfalls'
import { documentField } from '../../tools/document-scope'
import type { Post } from '../../tools/search-scope'
import { WebField } from '../../tools/web-scope'
import { investigate, type Work } from './investigate'

/** One researcher. Its failure is data, since a branch that throws takes its siblings' work with it. */
export async function research(
  assignment: Assignment,
  run: RunContext,
): Promise<{ results: TaskResult[]; shortfalls: string[]; spent: Spend }> {
  const { id, route, question, queries, allowance, capShare } = assignment
  const branch = run.branch(id, {
    agent: isOutward(route) ? 'web' : 'analyst',
    allowance,
    capShare,
    isDispensable: true,
  })
  const label = shorten(question, 200)
  const lane = branch.step('lane', label)

  const { findings, unanswered, isUnreachable, shortfall } = await work({ assignment, run, branch, lane }).catch(
    (error: unknown): Work => {
      if (stopsRun(error, run)) throw error
      return {
        findings: [],
        unanswered: null,
        shortfall: `The research on “${label}” failed: ${shorten(messageOf(error), 200)}`,
      }
    },
  )

  const notes = [...new Set(findings.map(({ note }) => note))].filter((note) => !queries.includes(note))
  const summary = [...notes, ...(unanswered === null ? [] : [`Not found: ${unanswered}`])].join('\n')
  if (summary !== '') lane.step('findings', 'Summing up').done('Findings', summary)
  if (findings.length === 0 && shortfall !== undefined) lane.failed(label, shortfall)
  else lane.done(label, findings.length === 0 ? 'Nothing relevant' : countOf(findings.length, 'finding'))
  return {
    results: [{ id, route, question, queries, findings, unanswered, isUnreachable: isUnreachable ?? false }],
    shortfalls: shortfall === undefined ? [] : [shortfall],
    spent: branch.spent(),
  }
}

async function work(post: Post): Promise<Work> {
  const { route } = post.assignment
  if (route === 'each-document') return visitEach(post)
  return investigate(post, isOutward(route) ? new WebField(post, route) : await documentField(post))
}
