import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { makeFolder } from '@testing/workspace'
import { printPdf } from './print-pdf'

test('with no room in the temporary folder, a PDF is printed in the output’s, and leaves nothing there', async () => {
  const folder = makeFolder()
  vi.stubEnv('TMPDIR', join(folder, 'absent'))
  onTestFinished(() => void vi.unstubAllEnvs())
  const pdf = await printPdf(join(import.meta.dirname, '../../..'), '<p>The fare is 4 pounds.</p>', folder)
  expect([Buffer.from(pdf).toString('latin1', 0, 4), readdirSync(folder)]).toEqual(['%PDF', []])
})
