import { UserError } from '@shared/errors'
import type { Host } from '../platform/host'
import type { Database } from '../store/database'
import { deleteServer, findServer, listWholeTargets, replaceServer, storableOf, targetSchema, trimTarget, type SavedServer, type Target } from '../store/mcp-servers'
import { serverSecretsSchema, type Definition, type ServerSecrets } from './definitions'

export interface SecretStore {
  get(name: string): Promise<string | null>
  /** An empty value removes the saved one. */
  set(name: string, value: string): Promise<void>
  getUnencrypted(name: string): string | null
  setUnencrypted(name: string, value: string): void
}

/** Keeps a server's program or host in the database, and all that may be secret with the keys. */
export class Registry {
  constructor(
    private readonly db: Database,
    private readonly host: Pick<Host, 'newId'>,
    private readonly secrets: SecretStore,
  ) {}

  /** A definition that is pasted again unchanged keeps its marks. */
  async add({ name, target, secrets }: Definition): Promise<void> {
    const known = findServer(this.db, name)
    const before = known && [this.targetOf(known), await this.secretsOf(known).catch(() => null)]
    if (JSON.stringify(before) === JSON.stringify([target, secrets])) return
    const hasSecrets = secrets.query !== '' || Object.keys(secrets.values).length > 0
    // Secrets go by revision, so that not even a crash between these steps can send them to another server.
    const saved = { name, revision: this.host.newId(), target, hasSecrets }
    if (hasSecrets) await this.secrets.set(keyOf(saved), JSON.stringify(secrets))
    if (storableOf(target).isPartial) this.secrets.setUnencrypted(targetKeyOf(saved), JSON.stringify(target))
    replaceServer(this.db, saved)
    if (known) await this.removeSecrets(known)
  }

  async remove(server: SavedServer): Promise<void> {
    await this.removeSecrets(server)
    deleteServer(this.db, server.name)
  }

  moveTargetsToKeys(): void {
    for (const server of listWholeTargets(this.db)) {
      this.secrets.setUnencrypted(targetKeyOf(server), JSON.stringify(server.target))
      trimTarget(this.db, server)
    }
  }

  /** With its arguments or its path. Null where the keys no longer have those, as after a restore on another computer. */
  targetOf(server: SavedServer): Target | null {
    if (!server.target.isPartial) return server.target
    const saved = this.secrets.getUnencrypted(targetKeyOf(server))
    return saved === null ? null : targetSchema.parse(JSON.parse(saved))
  }

  /** All that it takes to connect. */
  async load(server: SavedServer): Promise<Omit<Definition, 'name'>> {
    const target = this.targetOf(server)
    if (!target) throw new UserError('Its arguments or its address are no longer saved. Add it again in Settings.')
    return { target, secrets: await this.secretsOf(server) }
  }

  private async removeSecrets(server: SavedServer): Promise<void> {
    if (server.hasSecrets) await this.secrets.set(keyOf(server), '')
    if (server.target.isPartial) await this.secrets.set(targetKeyOf(server), '')
  }

  private async secretsOf(server: SavedServer): Promise<ServerSecrets> {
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

function targetKeyOf(server: Pick<SavedServer, 'revision'>): string {
  return `${keyOf(server)}:target`
}
