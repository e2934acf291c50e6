import type { Handlers } from '@shared/ipc'
import type { ServiceFinder } from './services'

/** `signal` aborts when the workspace closes. */
export function checkHandlers(services: ServiceFinder, signal: AbortSignal): Handlers<'checkClaims'> {
  return {
    async checkClaims({ pairs }) {
      const { checkPairs } = await import('../graphs/claims/pairs')
      return checkPairs(pairs, (await services.models())?.writer ?? null, signal)
    },
  }
}
