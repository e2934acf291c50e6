import { posix } from 'node:path'

const FOUNDATIONS = ['documents', 'evidence', 'store']
const SERVICES = ['library', 'web', 'models', 'mcp', 'export', 'settings']

/**
 * The folders of src/main, each with the others that it may import.
 * All of them may import src/shared and the files directly in src/main.
 * @type {Record<string, string[]>}
 */
const LAYERS = {
  shell: ['workspace'],
  cli: ['workspace', 'web', 'documents'],
  server: ['workspace', 'runs', 'graphs'],
  workspace: ['runs', 'graphs', ...SERVICES, ...FOUNDATIONS],
  runs: ['graphs', ...SERVICES, ...FOUNDATIONS],
  graphs: [...SERVICES, ...FOUNDATIONS],
  ...Object.fromEntries(SERVICES.map((service) => [service, FOUNDATIONS])),
  documents: ['evidence'],
  evidence: [],
  store: [],
}

const ENTRY = /^src\/main\/index(\.ts)?$/

/**
 * Why `file` may not import `specifier`, and what to do instead; null if it may.
 * @param {string} file From the project's root, with forward slashes.
 * @param {string} specifier
 * @returns {string | null}
 */
export function importProblem(file, specifier) {
  if (!file.startsWith('src/') || /\.test\.tsx?$/.test(file)) return null
  const target = resolveImport(file, specifier)
  if (target === null) return packageProblem(file, specifier)
  if (target.startsWith('testing/')) return 'Only tests import testing/. Move what the product needs into src.'

  const area = areaOf(file)
  if (areaOf(target) === 'shared' || (area === 'main' && target === 'package.json')) return null
  if (areaOf(target) === area) return area === 'main' ? layerProblem(file, target) : null
  if (area === 'shared') return 'src/shared imports only zod. Move what it needs into src/shared.'
  return `Outside itself, src/${area} imports only @shared. Move the code there, or add a call to @shared/ipc.`
}

/**
 * @param {string} file
 * @param {string} specifier
 * @returns {string | null} The path from the project's root; null for a package.
 */
function resolveImport(file, specifier) {
  if (specifier.startsWith('.')) return posix.join(posix.dirname(file), specifier)
  if (specifier.startsWith('@shared/')) return posix.join('src', specifier.slice(1))
  if (specifier.startsWith('@testing/')) return specifier.slice(1)
  return null
}

/**
 * @param {string} file
 * @param {string} name
 * @returns {string | null}
 */
function packageProblem(file, name) {
  if (areaOf(file) === 'shared' && name !== 'zod') {
    return 'src/shared runs in every process, so it imports only zod. Move this code to the side that needs it.'
  }
  const mayUseElectron = layerOf(file) === 'shell' || ENTRY.test(file) || areaOf(file) === 'preload'
  if (/^electron(\/|$)/.test(name) && !mayUseElectron) {
    return 'Only shell/, index.ts and the preload import electron. Go through the Host, or a call in @shared/ipc.'
  }
  return null
}

/**
 * @param {string} file
 * @param {string} target
 * @returns {string | null}
 */
function layerProblem(file, target) {
  if (ENTRY.test(target)) return 'Importing index.ts starts Electron. Move what you need out of it.'
  const from = layerOf(file)
  const to = layerOf(target)
  if (to === null || to === from) return null
  if (from === null) {
    if (ENTRY.test(file)) return to === 'shell' ? null : 'index.ts imports only shell/. Move this code there.'
    return `Every layer imports the files directly in src/main, so these import none. Move this code into a layer.`
  }
  const allowed = LAYERS[from]
  if (!allowed) return `${from}/ is not a layer yet. Add it to scripts/lint/layers.js.`
  if (allowed.includes(to)) return null
  const choices = [...allowed.map((layer) => `${layer}/`), '@shared'].join(', ')
  return `${from}/ may not import ${to}/, only ${choices}. Take what it needs as an argument, or move that down a layer.`
}

/**
 * @param {string} path
 * @returns {string | undefined} `main`, `preload`, `renderer` or `shared`.
 */
function areaOf(path) {
  return /^src\/([^/]+)/.exec(path)?.[1]
}

/**
 * @param {string} path
 * @returns {string | null}
 */
function layerOf(path) {
  const [, name, slash] = /^src\/main\/([^/]+)(\/?)/.exec(path) ?? []
  return name !== undefined && (slash === '/' || name in LAYERS) ? name : null
}
