import { resolve } from 'node:path'
import { defineConfig } from '@playwright/test'

// Every test has a new data folder, and would otherwise compile the whole app again in each of its processes.
process.env.NODE_COMPILE_CACHE ??= resolve('.runtime/compiled')

export default defineConfig({
  testDir: 'e2e',
  // Windows on one display share its focus and clipboard, and only on Linux does each worker get its own.
  workers: process.platform === 'linux' ? 2 : 1,
  fullyParallel: true,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  // Two windows share two cores there. A test that needs its second try is still listed, as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: 'list',
})
