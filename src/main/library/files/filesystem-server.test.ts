import { expect, onTestFinished, test, vi } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { createNodeHost } from '../../platform/node-host'
import { FilesystemServer } from './filesystem-server'

test('a call outlasts a server that dies twice as it starts', async () => {
  const real = createNodeHost().commandFor('filesystem-server')
  const dying = { ...real, args: ['-e', 'process.exit(1)'] }
  const commands = [dying, dying]
  const server = new FilesystemServer({ commandFor: () => commands.pop() ?? real }, makeFolder({ 'one.txt': 'One.' }))
  onTestFinished(() => server.close())
  expect(await server.list(server.folder)).toEqual([{ name: 'one.txt', isDirectory: false }])
})

test('a server that never finishes its greeting is given up', async () => {
  const mute = { ...createNodeHost().commandFor('filesystem-server'), args: ['-e', 'setTimeout(() => {}, 2000)'] }
  const server = new FilesystemServer({ commandFor: () => mute }, makeFolder(), 1)
  await expect(server.list(server.folder)).rejects.toThrow('The file server failed: It took too long.')
})

test('a call that is cut off by closing starts no other server', async () => {
  const commandFor = vi.fn(() => {
    queueMicrotask(() => void server.close())
    return { ...createNodeHost().commandFor('filesystem-server'), args: ['-e', ''] }
  })
  const server = new FilesystemServer({ commandFor }, makeFolder())
  await expect(server.list(server.folder)).rejects.toThrow('closed')
  expect(commandFor).toHaveBeenCalledOnce()
})
