import { discardUnsent, threadsWithUnsent } from '../composer/unsent-store'
import { keepPlace, threadsWithPlace } from '../conversation/places-store'

// What the page itself saves about a thread must go with it: unsent text is as private as the rest.

export function threadsWithLeftovers(): string[] {
  return [...threadsWithUnsent(), ...threadsWithPlace()]
}

export function discardLeftovers(threadId: string): void {
  discardUnsent(threadId)
  keepPlace(threadId, null)
}
