import { useState, type ReactElement } from 'react'
import type { Input } from '@shared/contract/ipc'
import type { ModelTest } from '@shared/contract/providers'
import { messageOf } from '@shared/errors'
import { call } from '../bridge/client'
import { refreshSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'
import { reveal } from '../ui/reveal'
import { Spinner } from '../ui/spinner'

export interface Test {
  busy: boolean
  result: ModelTest | null
  start: () => void
}

/** A result is shown only while the model, address and key are still those that were tested. */
export function useModelTest(input: Input<'testModel'>): Test {
  const [latest, setLatest] = useState<{ of: string; result: ModelTest | null } | null>(null)
  const of = JSON.stringify(input)
  const busy = latest?.of === of && latest.result === null

  async function test(): Promise<void> {
    setLatest({ of, result: null })
    const result = await call('testModel', input).catch((error: unknown) => ({ ok: false, message: messageOf(error) }))
    setLatest((current) => (current?.of === of ? { of, result } : current))
    await refreshSettings()
  }

  return { busy, result: latest?.of === of ? latest.result : null, start: () => void (busy || test()) }
}

export function TestButton({ test: { busy, start } }: { test: Test }): ReactElement {
  return (
    <Button aria-busy={busy} onClick={start}>
      {busy && <Spinner />}
      {busy ? 'Testing' : 'Test'}
    </Button>
  )
}

export function TestResult({ test: { result } }: { test: Test }): ReactElement | null {
  if (result === null) return null
  return (
    <div ref={reveal}>
      <Notice tone={result.ok ? 'success' : 'error'}>{result.message}</Notice>
    </div>
  )
}
