import type { Host } from '../platform/host'
import { FilesystemServer } from './files/filesystem-server'

/** A watched folder needs its server only now and then, and each is a process. */
const IDLE_MS = 20_000

interface Entry {
  server: FilesystemServer
  users: number
  idle?: NodeJS.Timeout
}

/** A server for each folder in use. The last one stays a little while, or until another folder is wanted. */
export class FolderServers {
  private readonly servers = new Map<string, Entry>()

  constructor(private readonly host: Pick<Host, 'commandFor'>) {}

  async use<Result>(folder: string, work: (server: FilesystemServer) => Promise<Result>): Promise<Result> {
    const isNew = !this.servers.has(folder)
    const entry = this.servers.get(folder) ?? { server: new FilesystemServer(this.host, folder), users: 0 }
    this.servers.set(folder, entry)
    entry.users += 1
    try {
      if (isNew) await this.closeWhere(({ users }) => users === 0)
      return await work(entry.server)
    } finally {
      entry.users -= 1
      clearTimeout(entry.idle)
      entry.idle = setTimeout(
        () => void this.closeWhere((other) => other === entry && entry.users === 0),
        IDLE_MS,
      ).unref()
    }
  }

  close(): Promise<void> {
    return this.closeWhere(() => true)
  }

  private async closeWhere(shouldClose: (entry: Entry) => boolean): Promise<void> {
    const closing = [...this.servers].filter(([, entry]) => shouldClose(entry))
    for (const [folder] of closing) this.servers.delete(folder)
    await Promise.all(closing.map(([, { server }]) => server.close()))
  }
}
