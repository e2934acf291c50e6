import type { SafeStorage } from 'electron'
import { UserError } from '@shared/errors'
import type { Keychain } from '../../platform/host'

/** How Chromium on Linux marks what it has encrypted with the key that every copy of it shares. */
const FIXED_KEY_MARK = 'v10'

export function keychainOf(storage: SafeStorage, platform: NodeJS.Platform): Keychain {
  // Older Electrons have only the synchronous calls, and newer ones drop them.
  const isAsync = 'encryptStringAsync' in (storage as object)
  const encrypt = async (secret: string): Promise<Buffer> =>
    isAsync ? storage.encryptStringAsync(secret) : storage.encryptString(secret)

  return {
    async isAvailable() {
      // These always have one, and macOS may answer the mere question with a password dialog.
      if (platform !== 'linux') return true
      if (['basic_text', 'unknown'].includes(storage.getSelectedStorageBackend())) return false
      // The desktop's keyring may not be running, and then the fixed key stands in for it without a word.
      const sample = await encrypt('sample').catch(() => null)
      return sample !== null && !sample.toString('latin1').startsWith(FIXED_KEY_MARK)
    },
    async encrypt(secret) {
      try {
        return (await encrypt(secret)).toString('base64')
      } catch {
        throw new UserError(
          'The system keychain refused the key. Unlock it or allow Footnote to use it, and try again.',
        )
      }
    },
    async decrypt(encrypted) {
      const bytes = Buffer.from(encrypted, 'base64')
      return isAsync ? (await storage.decryptStringAsync(bytes)).result : storage.decryptString(bytes)
    },
  }
}
