import { shorten } from '@shared/format/words'
import { useOf, type SavedServer } from '../store/mcp-servers'
import { portableSchema, problemWithSchema } from './portable-schema'
import type { ExternalTool } from './toolbox'

const LONGEST_DESCRIPTION = 600
/** With a counter, the two parts stay within the 64 characters that providers allow a name. */
const LONGEST = { server: 18, tool: 38 }

/** The tools that are switched on, as a model is told of them. */
export function offerOf(servers: SavedServer[]): ExternalTool[] {
  const taken = new Set<string>()
  return servers.flatMap((server) =>
    (server.catalogue ?? [])
      .filter(({ name, inputSchema }) => useOf(server, name) !== 'off' && problemWithSchema(inputSchema) === null)
      .map(({ name, description, inputSchema }) => ({
        server: server.name,
        revision: server.revision,
        name,
        alias: takeAlias(server.name, name, taken),
        description: shorten(description, LONGEST_DESCRIPTION) || name,
        inputSchema: portableSchema(inputSchema),
        runsUnasked: useOf(server, name) === 'unasked',
      })),
  )
}

/** No tool of Footnote's own has two underscores in a row. */
function takeAlias(server: string, tool: string, taken: Set<string>): string {
  const prefix =
    plain(server)
      .replace(/^[^a-z]+/i, '')
      .slice(0, LONGEST.server) || 'server'
  const wanted = `${prefix}__${plain(tool).slice(0, LONGEST.tool) || 'tool'}`
  let alias = wanted
  for (let count = 2; taken.has(alias); count++) alias = `${wanted}_${count}`
  taken.add(alias)
  return alias
}

function plain(name: string): string {
  return (
    name
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z\d]+/gi) ?? []
  ).join('_')
}
