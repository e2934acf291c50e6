import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

const RENDERER = 'src/renderer/**/*.test.ts'

export default defineConfig({
  resolve: { alias: { '@shared': resolve('src/shared'), '@testing': resolve('testing') } },
  test: {
    // The default leaves a core idle, which on two of them is half.
    maxWorkers: '100%',
    testTimeout: 60_000,
    restoreMocks: true,
    unstubEnvs: true,
    projects: [
      // These modules hold no state, so test files can share them, and LangGraph loads once for each worker.
      {
        extends: true,
        test: { name: 'main', include: ['{src,scripts}/**/*.test.{ts,js}'], exclude: [RENDERER], isolate: false },
      },
      { extends: true, test: { name: 'renderer', include: [RENDERER] } },
    ],
  },
})
