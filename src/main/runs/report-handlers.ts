import { UserError } from '@shared/errors'
import type { Handlers } from '@shared/ipc'
import type { Database } from '../store/database'
import { findSnapshot } from '../store/snapshots'
import type { ServiceFinder } from './services'

export interface ReportParts {
  db: Database
  services: ServiceFinder
  /** Aborts when the workspace closes. */
  signal: AbortSignal
}

export function reportHandlers({ db, services, signal }: ReportParts): Handlers<'getSnapshot' | 'checkClaims'> {
  return {
    async checkClaims({ pairs }) {
      const { checkPairs } = await import('../graphs/claims/pairs')
      return checkPairs(pairs, (await services.models())?.writer ?? null, signal)
    },

    getSnapshot({ snapshotId }) {
      const snapshot = findSnapshot(db, snapshotId)
      if (snapshot) return snapshot
      throw new UserError('The saved copy of this source is gone. Its thread may have been deleted.')
    },
  }
}
