import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { codeOf, UserError } from '@shared/errors'
import { writePrivateFile } from '../platform/files'
import type { Host } from '../platform/host'

const fileSchema = z.record(z.string(), z.object({ encrypted: z.boolean(), value: z.string() }))
type SecretsFile = z.infer<typeof fileSchema>

/** Keys, by the server or service that each is for. They stay out of the database, so that it is safe to share. */
export class Secrets {
  private readonly path: string

  constructor(private readonly host: Pick<Host, 'home' | 'keychain'>) {
    this.path = join(host.home, 'keys.json')
  }

  /** None where the file is damaged, which `get` and `set` explain. */
  names(): string[] {
    try {
      return Object.keys(this.load())
    } catch {
      return []
    }
  }

  /** `variable` is the other way to give this key, if there is one. */
  async get(name: string, variable?: string): Promise<string | null> {
    const secret = this.load()[name]
    if (!secret?.encrypted) return secret?.value ?? null
    try {
      return await this.host.keychain.decrypt(secret.value)
    } catch {
      throw new UserError(
        `The key for ${name} is in the window’s keychain, which cannot be read from here. ` +
          `${variable ? `Set ${variable}` : 'Use the window'}, or enter the key again in Settings.`,
      )
    }
  }

  /** An empty key removes the saved one. */
  async set(name: string, key: string): Promise<void> {
    const { keychain } = this.host
    const encrypted = key !== '' && (await keychain.isAvailable())
    const value = encrypted ? await keychain.encrypt(key) : key
    // Read only now, and written at once: the keychain may have waited for the user, while another key was saved.
    this.store(name, { encrypted, value })
  }

  /** For what commands need too: they have no keychain, so only the file's permissions guard it. */
  setUnencrypted(name: string, value: string): void {
    this.store(name, { encrypted: false, value })
  }

  /** Null also where the file is damaged. */
  getUnencrypted(name: string): string | null {
    return this.names().includes(name) ? (this.load()[name]?.value ?? null) : null
  }

  /** Removes every key that is saved under a server's address, except those in `kept`. */
  keepOnlyServers(kept: string[]): void {
    const stale = this.names().filter((name) => /^https?:/.test(name) && !kept.includes(name))
    for (const name of stale) this.setUnencrypted(name, '')
  }

  private store(name: string, secret: SecretsFile[string]): void {
    const secrets = this.load()
    if (secret.value === '') delete secrets[name]
    else secrets[name] = secret
    writePrivateFile(this.path, JSON.stringify(secrets, null, 2), { flush: true })
  }

  private load(): SecretsFile {
    try {
      return fileSchema.parse(JSON.parse(readFileSync(this.path, 'utf8')))
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return {}
      throw new UserError(`${this.path} could not be read. Delete it, and enter your key again in Settings.`)
    }
  }
}
