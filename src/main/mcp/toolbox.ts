import { z } from 'zod'

/** A tool of one of the user's MCP servers, which they have switched on. */
export const externalToolSchema = z.object({
  server: z.string(),
  /** Of the server's definition. A call is refused once that has changed. */
  revision: z.string(),
  name: z.string(),
  /** What a model calls it: unique among all tools, and of the characters that every provider accepts. */
  alias: z.string(),
  description: z.string(),
  /** JSON Schema, in the subset that every provider accepts. */
  inputSchema: z.record(z.string(), z.unknown()),
  /** The user has marked it so. Any other call waits for their approval. */
  runsUnasked: z.boolean(),
})
export type ExternalTool = z.infer<typeof externalToolSchema>

export interface ToolOutput {
  text: string
  /** Its extension tells the text's format. */
  fileName: string
  /** What the text leaves out. */
  remark: string | null
}

export type ToolResult =
  | ({ state: 'done' } & ToolOutput)
  | { state: 'failed'; reason: string }
  /** It has no approval, and is not marked to run unasked. Nothing was sent. */
  | { state: 'needs-approval' }

export interface ToolRequest {
  tool: ExternalTool
  input: Record<string, unknown>
  isApproved: boolean
}

/** The user's MCP servers. Each method rejects only when `signal` aborts. */
export interface Toolbox {
  /** `problems` name the servers that could not be used. */
  list(wanted: 'all' | 'unasked', signal: AbortSignal): Promise<{ tools: ExternalTool[]; problems: string[] }>
  /** Makes one attempt, never a second, and only if the user's settings allow it at that moment. */
  call(request: ToolRequest, signal: AbortSignal): Promise<ToolResult>
}
