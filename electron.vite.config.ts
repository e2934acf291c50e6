import { resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'
import { workspaceChunks } from './scripts/workspace-chunks.js'

const alias = { '@shared': resolve('src/shared') }

// Bundled code must travel with its licences.
const license = { fileName: 'licenses.md' }

const entries = {
  index: 'src/main/index.ts',
  cli: 'src/main/frontends/cli/main.ts',
  parser: 'src/main/documents/process/parser-process.ts',
  inference: 'src/main/models/builtin/inference-process.ts',
  encoder: 'src/main/models/encoders/encoder-process.ts',
  'filesystem-server': 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js',
}

/** Without this hint to V8, its code cache lacks the functions that draw the page, and every start compiles them. */
const compileWhole: Plugin = {
  name: 'compile-whole',
  generateBundle: {
    // It counts only as the first line, which a banner is not.
    order: 'post',
    handler(_, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === 'chunk' && file.isEntry) file.code = `//# allFunctionsCalledOnLoad\n${file.code}`
    },
  },
}

export default defineConfig({
  main: {
    resolve: { alias },
    build: {
      license,
      // Optional packages are bundled unless named here, and these find their binaries beside themselves.
      externalizeDeps: { include: ['node-llama-cpp', 'onnxruntime-node'] },
      rollupOptions: {
        input: entries,
        preserveEntrySignatures: false,
        output: {
          codeSplitting: {
            includeDependenciesRecursively: false,
            groups: [{ name: workspaceChunks(entries), debugName: 'workspace' }],
          },
        },
      },
    },
  },
  preload: {
    resolve: { alias },
    // A sandboxed preload cannot be an ES module.
    build: { rollupOptions: { output: { format: 'cjs', entryFileNames: 'index.cjs' } } },
  },
  renderer: { resolve: { alias }, plugins: [react(), compileWhole], build: { license, minify: true } },
})
