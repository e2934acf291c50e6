import type { ReactElement } from 'react'
import { Notice } from '../ui/notice'

/** `variable` is the other way to give the key, where there is one. */
export function KeyringWarning({ variable }: { variable: string | null }): ReactElement {
  return (
    <Notice tone="warning">
      This system has no keyring, so keys are saved unencrypted, guarded only by file permissions.
      {variable !== null && ` To avoid that, set ${variable} instead.`}
    </Notice>
  )
}
