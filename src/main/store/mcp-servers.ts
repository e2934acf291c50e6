import { z } from 'zod'
import { mcpCalls, type ToolUsage } from '@shared/contract/mcp'
import { flag, json, write, type Database } from './database'

/** How to reach a server, without its variables, headers and query. `either` is streamable HTTP or, failing that, SSE. */
export const targetSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('stdio'), command: z.string(), args: z.array(z.string()), cwd: z.string().optional() }),
  z.object({ type: z.enum(['http', 'sse', 'either']), url: z.string() }),
])
export type Target = z.infer<typeof targetSchema>

const listedToolSchema = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
})
export type ListedTool = z.infer<typeof listedToolSchema>

const serverSchema = z.object({
  name: z.string(),
  revision: z.string(),
  /** With `isPartial`, the whole of it is with the keys. */
  target: json(targetSchema.and(z.object({ isPartial: z.boolean().optional() }))),
  hasSecrets: flag,
  staysLocal: flag,
  catalogue: json(z.array(listedToolSchema).nullable()),
  uses: json(z.array(z.tuple([z.string(), mcpCalls.setMcpTool.input.shape.use]))).transform((uses) => new Map(uses)),
})
export type SavedServer = z.infer<typeof serverSchema>

const SERVER = `SELECT name, revision, target, has_secrets AS hasSecrets, stays_local AS staysLocal, catalogue,
                  (SELECT json_group_array(json_array(name, use)) FROM mcp_tools WHERE server = saved.name) AS uses
                FROM mcp_servers AS saved`

export function listServers(db: Database): SavedServer[] {
  return serverSchema.array().parse(db.prepare(`${SERVER} ORDER BY name`).all())
}

export function findServer(db: Database, name: string): SavedServer | undefined {
  return serverSchema.optional().parse(db.prepare(`${SERVER} WHERE name = ?`).get(name))
}

/** Of a server that it replaces, only the tools that were switched off are remembered. */
export function replaceServer(
  db: Database,
  { name, revision, target, hasSecrets }: Pick<SavedServer, 'name' | 'revision' | 'target' | 'hasSecrets'>,
): void {
  write(db, () => {
    db.prepare(
      `INSERT INTO mcp_servers (name, revision, target, has_secrets) VALUES (@name, @revision, @target, @hasSecrets)
       ON CONFLICT DO UPDATE SET revision = @revision, target = @target, has_secrets = @hasSecrets,
                                 stays_local = 0, catalogue = 'null'`,
    ).run({ name, revision, target: JSON.stringify(storableOf(target)), hasSecrets: Number(hasSecrets) })
    db.prepare("DELETE FROM mcp_tools WHERE server = ? AND use != 'off'").run(name)
  })
}

/** Arguments and a URL's path often hold a token, so the database has neither. */
export function storableOf(target: Target): SavedServer['target'] {
  if (target.type === 'stdio') return target.args.length === 0 ? target : { ...target, args: [], isPartial: true }
  const { origin, pathname } = new URL(target.url)
  return pathname === '/' ? target : { ...target, url: origin, isPartial: true }
}

/** Those whose arguments or path are in the database, as release 0.1.0 saved them. */
export function listWholeTargets(db: Database): SavedServer[] {
  return listServers(db).filter(({ target }) => !target.isPartial && storableOf(target).isPartial)
}

export function trimTarget(db: Database, { revision, target }: SavedServer): void {
  db.prepare('UPDATE mcp_servers SET target = ? WHERE revision = ?').run(JSON.stringify(storableOf(target)), revision)
}

export function deleteServer(db: Database, name: string): void {
  db.prepare('DELETE FROM mcp_servers WHERE name = ?').run(name)
}

export function saveCatalogue(db: Database, revision: string, tools: ListedTool[]): void {
  db.prepare('UPDATE mcp_servers SET catalogue = ? WHERE revision = ?').run(JSON.stringify(tools), revision)
}

export function setStaysLocal(db: Database, name: string, staysLocal: boolean): void {
  db.prepare('UPDATE mcp_servers SET stays_local = ? WHERE name = ?').run(Number(staysLocal), name)
}

export function setToolUse(db: Database, server: string, tool: string, use: ToolUsage): void {
  db.prepare('INSERT OR REPLACE INTO mcp_tools (server, name, use) VALUES (?, ?, ?)').run(server, tool, use)
}

export function useOf({ uses }: SavedServer, tool: string): ToolUsage {
  return uses.get(tool) ?? 'asks'
}
