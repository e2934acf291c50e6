import type { SafeStorage } from 'electron'
import { describe, expect, test, vi } from 'vitest'
import { keychainOf } from './keychain'

const refuse = (): never => {
  throw new Error('Encryption is not available.')
}

describe.each(['41', '45'])('with the calls of Electron %s', (version) => {
  function storageWith(backend: string, encrypt: (secret: string) => string): SafeStorage {
    const encryptString = (secret: string) => Buffer.from(encrypt(secret))
    const decryptString = (bytes: Buffer) => String(bytes).slice(3)
    const asynchronous = {
      encryptStringAsync: async (secret: string) => encryptString(secret),
      decryptStringAsync: async (bytes: Buffer) => ({ result: decryptString(bytes), shouldReEncrypt: false }),
    }
    const calls = version === '41' ? { encryptString, decryptString } : asynchronous
    return { getSelectedStorageBackend: () => backend, ...calls } as unknown as SafeStorage
  }

  test('a keyring keeps a key', async () => {
    const keychain = keychainOf(
      storageWith('gnome_libsecret', (secret) => `v11${secret}`),
      'linux',
    )
    expect([await keychain.isAvailable(), await keychain.decrypt(await keychain.encrypt('sk-1'))]).toEqual([
      true,
      'sk-1',
    ])
  })

  test.each([
    ['there is none', 'basic_text', (secret: string) => `v10${secret}`],
    ['the fixed key stands in', 'gnome_libsecret', (secret: string) => `v10${secret}`],
    ['it is locked', 'kwallet6', refuse],
  ])('Linux claims no keyring where %s', async (_, backend, encrypt) => {
    expect(await keychainOf(storageWith(backend, encrypt), 'linux').isAvailable()).toBe(false)
  })

  test('the keychain of macOS is left alone until there is a key, and its refusal is explained', async () => {
    const encrypt = vi.fn(refuse)
    const keychain = keychainOf(storageWith('unknown', encrypt), 'darwin')
    expect([await keychain.isAvailable(), encrypt.mock.calls]).toEqual([true, []])
    await expect(keychain.encrypt('sk-1')).rejects.toThrow('allow Footnote to use it')
  })
})
