// What langgraph.json points at. Importing it builds the graphs and opens nothing.
import type { Brief } from '@shared/runs/prompts'
import { createNodeHost } from '../../platform/node-host'
import { graph as articleGraph } from '../../workflows/article/graph'
import { graph as askGraph } from '../../workflows/ask/graph'
import { graph as auditGraph } from '../../workflows/audit/graph'
import { graph as refreshGraph } from '../../workflows/refresh/graph'
import { graph as researchGraph } from '../../workflows/research/graph'
import { buildResearcher, buildScope, buildSupervisor } from '../../workflows/research/stages'
import { graph as tableGraph } from '../../workflows/table/graph'
import { openWorkspace } from '../../workspace/open'
import { expose, type Footnote } from './expose'
import * as schemas from './schemas'

const open = atFirstRun()

export const scope = expose(open, {
  input: schemas.scopeInput,
  output: schemas.scopeOutput,
  graph: buildScope(),
})

export const webResearcher = expose(open, {
  input: schemas.webResearcherInput,
  output: schemas.findingsOutput,
  graph: buildResearcher('web'),
  choose: () => ({ folder: null, web: true, scholarly: false }),
  seed: givenBrief,
})

export const documentResearcher = expose(open, {
  input: schemas.documentResearcherInput,
  output: schemas.findingsOutput,
  graph: buildResearcher('documents'),
  choose: () => ({ web: false, scholarly: false }),
  seed: givenBrief,
})

export const supervisor = expose(open, {
  input: schemas.supervisorInput,
  output: schemas.findingsOutput,
  graph: buildSupervisor(),
  seed: givenBrief,
})

export const research = expose(open, {
  input: schemas.researchInput,
  output: schemas.reportOutput,
  graph: researchGraph.build(),
  choose: ({ builds }) => ({ task: { kind: 'research', builds: builds ?? undefined } }),
})

export const ask = expose(open, {
  input: schemas.askInput,
  output: schemas.reportOutput,
  graph: askGraph.build(),
  // A caller is not the owner of the server's tools, so it cannot approve a call of one.
  choose: ({ shareDocuments }) => ({ task: { kind: 'ask', isAttended: false, shareDocuments } }),
})

export const article = expose(open, {
  input: schemas.articleInput,
  output: schemas.reportOutput,
  graph: articleGraph.build(),
  choose: ({ audience, tone, length, fromReport }) => ({
    task: { kind: 'article', audience, tone, length, fromReport },
  }),
})

export const table = expose(open, {
  input: schemas.tableInput,
  output: schemas.reportOutput,
  graph: tableGraph.build(),
  choose: ({ columns }) => ({ task: { kind: 'table', columns, proposes: columns.length === 0, reviews: false } }),
})

export const audit = expose(open, {
  input: schemas.auditInput,
  output: schemas.reportOutput,
  graph: auditGraph.build(),
  choose: ({ text }) => ({ task: { kind: 'audit', file: null }, pasted: text }),
})

export const refresh = expose(open, {
  input: schemas.refreshInput,
  output: schemas.reportOutput,
  graph: refreshGraph.build(),
  choose: ({ shareDocuments }) => ({ task: { kind: 'refresh', shareDocuments } }),
})

function givenBrief({ question, questions = [] }: { question: string; questions?: string[] }): { brief: Brief } {
  return { brief: { goal: question, questions } }
}

/** A failure to open is not kept, so the next run tries again. */
function atFirstRun(): () => Footnote {
  let footnote: Footnote | undefined
  return () => {
    if (footnote) return footnote
    const host = createNodeHost()
    return (footnote = { host, workspace: openWorkspace(host) })
  }
}
