import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from '@playwright/test'

export default defineConfig({
  testMatch: '*.packaged.ts',
  // Whoever tests an installed app need not own the checkout.
  outputDir: join(tmpdir(), `footnote-packaged-${process.getuid?.() ?? 'results'}`),
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
})
