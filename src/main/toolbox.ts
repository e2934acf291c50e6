import { z } from 'zod'

/** A tool of one of the user's MCP servers, which they have switched on. */
export const externalToolSchema = z.object({
  server: z.string(),
  name: z.string(),
  /** What a model calls it: unique among all tools, and of the characters that every provider accepts. */
  alias: z.string(),
  description: z.string(),
  /** JSON Schema. */
  inputSchema: z.record(z.string(), z.unknown()),
  /** The user has marked it so. Any other call waits for their approval. */
  runsUnasked: z.boolean(),
})
export type ExternalTool = z.infer<typeof externalToolSchema>

/** `fileName`'s extension tells the text's format. */
export type ToolResult = { ok: true; text: string; fileName: string } | { ok: false; reason: string }

/** The user's MCP servers. Each method rejects only when `signal` aborts. */
export interface Toolbox {
  /** `problems` name the servers that could not be used. */
  list(signal: AbortSignal): Promise<{ tools: ExternalTool[]; problems: string[] }>
  /** Makes one attempt, never a second. */
  call(tool: ExternalTool, input: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult>
}
