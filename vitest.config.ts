import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  resolve: { alias: { '@shared': resolve('src/shared'), '@testing': resolve('testing') } },
  test: { include: ['{src,scripts}/**/*.test.{ts,js}'], testTimeout: 30_000 },
})
