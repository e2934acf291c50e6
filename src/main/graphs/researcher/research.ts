import { messageOf } from '@shared/errors'
import { countOf, shorten } from '@shared/words'
import type { RunContext } from '../context'
import { stopsRun } from '../shortfalls'
import type { Spend } from '../spend'
import { type Assignment, isOutward, type TaskResult } from './assignment'
import { documentField } from './document-field'
import { investigate, type Work } from './investigate'
import type { Post } from './post'
import { visitEach } from './visit-each'
import { WebField } from './web-field'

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
