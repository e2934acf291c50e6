import { z } from 'zod'
import { type Source, sourceSchema } from '../store/sources'
import { type ExternalTool, externalToolSchema } from '../toolbox'
import type { Branch, RunContext } from './context'
import { NO_SPEND } from './spend'

const listingSchema = z.object({ tools: z.array(externalToolSchema), problems: z.array(z.string()) })

const usedSchema = z.discriminatedUnion('state', [
  z.object({ state: z.literal('done'), source: sourceSchema }),
  z.object({ state: z.literal('failed'), reason: z.string() }),
  /** It was under way when the run stopped, so nobody knows whether it took effect. */
  z.object({ state: z.literal('cut-off') }),
])

/** The user's tools as the run first found them. Every node that asks gets the same record. */
export function listTools(run: RunContext): Promise<z.infer<typeof listingSchema>> {
  return run
    .branch('toolbox', { agent: 'orchestrator', allowance: NO_SPEND })
    .record('tools', null, listingSchema, () => run.toolbox.list(run.signal))
}

/** Calls a tool, and makes its result a source. One that needs approval is called at most once in a branch. */
export async function useTool(
  run: RunContext,
  branch: Branch,
  tool: ExternalTool,
  input: Record<string, unknown>,
): Promise<z.infer<typeof usedSchema>> {
  const request = { server: tool.server, tool: tool.name, input }
  let isFirstTry = false
  await branch.record('tool-start', request, z.boolean(), () => (isFirstTry = true))
  return branch.record('tool', request, usedSchema, async () => {
    if (!isFirstTry && !tool.runsUnasked) return { state: 'cut-off' }
    const result = await run.toolbox.call(tool, input, run.signal)
    if (!result.ok) return { state: 'failed', reason: result.reason }
    const source = await saveResult(run, tool, result)
    return source.snapshotId === null ? { state: 'failed', reason: source.reason ?? '' } : { state: 'done', source }
  })
}

async function saveResult(
  run: RunContext,
  { server, name: tool }: ExternalTool,
  { text, fileName }: { text: string; fileName: string },
): Promise<Source> {
  const origin = `mcp://${encodeURIComponent(server)}/${encodeURIComponent(tool)}`
  const name = `${server} › ${tool}`
  const details = { title: name, authors: [], published: null, doi: null }
  const reading = await run.library.readBytes(
    { origin, name: fileName, bytes: new TextEncoder().encode(text), details },
    run,
  )
  const source: Source = { source: `${origin}/${reading.snapshotId ?? ''}`, name, via: 'tool', ...reading }
  if (source.snapshotId !== null) run.addSources([source])
  return source
}
