import { UserError } from '@shared/errors'
import type { Host } from '../host'
import type { Database } from '../store/database'
import { deleteServer, findServer, replaceServer, type SavedServer } from '../store/mcp-servers'
import { type Definition, type ServerSecrets, serverSecretsSchema } from './definitions'

export interface SecretStore {
  get(name: string): Promise<string | null>
  /** An empty value removes the saved one. */
  set(name: string, value: string): Promise<void>
}

/** Keeps a server's target in the database, and its secrets with the keys. */
export class Registry {
  constructor(
    private readonly db: Database,
    private readonly host: Pick<Host, 'newId'>,
    private readonly secrets: SecretStore,
  ) {}

  /** A definition that is pasted again unchanged keeps its marks. */
  async add({ name, target, secrets }: Definition): Promise<void> {
    const known = findServer(this.db, name)
    const before = known && [known.target, await this.secretsOf(known).catch(() => null)]
    if (JSON.stringify(before) === JSON.stringify([target, secrets])) return
    const hasSecrets = secrets.query !== '' || Object.keys(secrets.values).length > 0
    // Secrets go by revision, so that not even a crash between these steps can send them to another server.
    const saved = { name, revision: this.host.newId(), target, hasSecrets }
    if (hasSecrets) await this.secrets.set(keyOf(saved), JSON.stringify(secrets))
    replaceServer(this.db, saved)
    if (known?.hasSecrets) await this.secrets.set(keyOf(known), '')
  }

  async remove(server: SavedServer): Promise<void> {
    if (server.hasSecrets) await this.secrets.set(keyOf(server), '')
    deleteServer(this.db, server.name)
  }

  async secretsOf(server: SavedServer): Promise<ServerSecrets> {
    if (!server.hasSecrets) return { values: {}, query: '' }
    const saved = await this.secrets.get(keyOf(server)).catch(() => {
      throw new UserError('Its secrets cannot be read from here. Use the window, or add it again in Settings.')
    })
    if (saved === null) throw new UserError('Its secrets are no longer saved. Add it again in Settings.')
    return serverSecretsSchema.parse(JSON.parse(saved))
  }
}

function keyOf({ revision }: Pick<SavedServer, 'revision'>): string {
  return `mcp:${revision}`
}
