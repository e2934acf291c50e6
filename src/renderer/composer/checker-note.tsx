import { useCallback, type ReactElement } from 'react'
import type { Thread } from '@shared/contract/threads'
import { useLoaded } from '../bridge/use-loaded'
import { CheckerOffer } from '../models/checker'
import type { IntentRules } from './intent-rules'

interface Props {
  thread: Thread | null
  isWanted: NonNullable<IntentRules['wantsChecker']>
}

/** Offers the checking model, once it is known that there will be sentences for it to judge. */
export function CheckerNote({ thread, isWanted }: Props): ReactElement | null {
  const wanted = useLoaded(useCallback(async () => isWanted(thread), [isWanted, thread]))
  return wanted.state === 'ready' && wanted.value ? <CheckerOffer /> : null
}
