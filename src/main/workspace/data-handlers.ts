import { existsSync, realpathSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { dataCalls, StoredData } from '@shared/contract/data'
import type { Handlers } from '@shared/contract/ipc'
import { DamagedError, UserError } from '@shared/errors'
import { recoverCopy } from '../library/files/originals'
import type { Library } from '../library/library'
import { makeUserFile, sizeOf } from '../platform/files'
import type { Host } from '../platform/host'
import { isWithin } from '../platform/paths'
import { writeBackup } from '../store/backup'
import { describeCopies } from '../store/copies'
import type { DataFolder } from '../store/data-folder'
import { isDamage } from '../store/database'
import { checkIntegrityInSteps } from '../store/integrity'
import { listBlobs } from '../store/library/snapshots'

export { restore } from '../store/restore'

export function describeData({ home }: Pick<Host, 'home'>, damage: string | null): StoredData {
  return { home, damage, ...describeCopies(home) }
}

export function dataHandlers(host: Host, data: DataFolder, library: Library): Handlers<keyof typeof dataCalls> {
  const { db } = data
  const fileOf = (blob: string): Promise<string | null> => recoverCopy(db, library.blobs, blob)
  return {
    async backUp(request) {
      const out = resolve(request.out)
      if (data.isDamaged) data.requireWritable()
      if (
        existsSync(dirname(out)) &&
        isWithin(realpathSync(existsSync(out) ? out : dirname(out)), realpathSync(host.home))
      )
        throw new UserError(`${out} is inside the data folder, and would be lost with it. Choose another place.`)
      const counts = await makeUserFile(out, (path) => writeBackup(db, path, fileOf), isDamage)
      return { out, bytes: sizeOf(out), ...counts }
    },

    async checkData() {
      try {
        await checkIntegrityInSteps(db).catch((error: unknown) => data.explain(error))
      } catch (error) {
        if (!(error instanceof DamagedError)) throw error
      }
      if (data.isDamaged) return { ...describeData(host, data.describeDamage()), missingCopies: 0, foreignCopies: 0 }
      let missingCopies = 0
      for (const blob of listBlobs(db)) if ((await fileOf(blob)) === null) missingCopies += 1
      await data.keepCopy()
      return { ...describeData(host, null), missingCopies, foreignCopies: await library.blobs.countForeign() }
    },
  }
}
