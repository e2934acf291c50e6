import type { Tool } from '../agent/tool'
import { calculateTool } from './calculate'
import type { ToolContext } from './context'
import { findTool } from './find'
import { listDocumentsTool } from './list-documents'
import { outlineTool } from './outline'
import { queryTool } from './query'
import { readTool } from './read'
import { readWholeTool } from './read-whole'
import { searchTool } from './search'
import { viewPageTool } from './view-page'

/** Every request carries the tools, so a model with less context than this gets only the first few. */
const SMALL_CONTEXT_TOKENS = 16_000

/** For the system prompt of an agent that reads the user's documents. */
export const HOW_TO_READ = 'Pick the right document and period, search within it, and read the page or table itself.'

export function isSmallModel({ branch }: ToolContext): boolean {
  return branch.contextTokens < SMALL_CONTEXT_TOKENS
}

/** The tools that work on an agent's own documents, and send nothing anywhere. */
export function readingTools(context: ToolContext): Tool[] {
  const essential = [searchTool, readTool, readWholeTool, calculateTool]
  const others = isSmallModel(context) ? [] : [listDocumentsTool, outlineTool, findTool, queryTool, viewPageTool]
  return [...essential, ...others].map((toolFor) => toolFor(context))
}
