import type { Handlers } from '@shared/contract/ipc'
import type { ServiceFinder } from '../services'

/** `signal` aborts when the workspace closes. */
export function checkHandlers(services: ServiceFinder, signal: AbortSignal): Handlers<'checkClaims'> {
  return {
    async checkClaims({ pairs }) {
      const { checkPairs } = await import('../../claims/pairs')
      const { checker } = services
      const model = (await services.models())?.writer ?? null
      if (model === null) await checker.prepare(signal)
      return checkPairs(pairs, { model, checker }, signal)
    },
  }
}
