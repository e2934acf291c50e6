import type { Host } from '../host'
import { FilesystemServer } from './filesystem-server'

/** A server for each folder in use. The last one stays for the next run, until another folder is chosen. */
export class FolderServers {
  private readonly servers = new Map<string, { server: FilesystemServer; users: number }>()

  constructor(private readonly host: Pick<Host, 'commandFor'>) {}

  async use<Result>(folder: string, work: (server: FilesystemServer) => Promise<Result>): Promise<Result> {
    const entry = this.servers.get(folder) ?? { server: new FilesystemServer(this.host, folder), users: 0 }
    this.servers.set(folder, entry)
    entry.users += 1
    try {
      await this.closeWhere(({ users }) => users === 0)
      return await work(entry.server)
    } finally {
      entry.users -= 1
    }
  }

  close(): Promise<void> {
    return this.closeWhere(() => true)
  }

  private async closeWhere(shouldClose: (entry: { users: number }) => boolean): Promise<void> {
    const closing = [...this.servers].filter(([, entry]) => shouldClose(entry))
    for (const [folder] of closing) this.servers.delete(folder)
    await Promise.all(closing.map(([, { server }]) => server.close()))
  }
}
