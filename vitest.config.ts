import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  resolve: { alias: { '@shared': resolve('src/shared'), '@testing': resolve('testing') } },
  test: {
    include: ['{src,scripts}/**/*.test.{ts,js}'], // The default leaves a core idle, which on two of them is half.
    maxWorkers: '100%',
    testTimeout: 60_000,
  },
})
