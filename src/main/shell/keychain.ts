import { safeStorage } from 'electron'
import type { Keychain } from '../host'

/** Older Electrons have only the synchronous calls, and newer ones drop them. */
const IS_ASYNC = 'encryptStringAsync' in (safeStorage as object)

export const systemKeychain: Keychain = {
  async isAvailable() {
    // Without a keyring Linux falls back to a fixed key, which protects nothing.
    if (process.platform === 'linux' && ['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend()))
      return false
    return IS_ASYNC ? safeStorage.isAsyncEncryptionAvailable() : safeStorage.isEncryptionAvailable()
  },
  async encrypt(secret) {
    return (IS_ASYNC ? await safeStorage.encryptStringAsync(secret) : safeStorage.encryptString(secret)).toString(
      'base64',
    )
  },
  async decrypt(encrypted) {
    const bytes = Buffer.from(encrypted, 'base64')
    return IS_ASYNC ? (await safeStorage.decryptStringAsync(bytes)).result : safeStorage.decryptString(bytes)
  },
}
