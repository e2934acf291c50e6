import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { PACKAGES } from './paths.js'

// Without this, its parser of arguments takes Electron for a packaged app, and the script's path for a command.
Object.assign(process, { defaultApp: true })
await import(pathToFileURL(join(PACKAGES, '@langchain/langgraph-cli/dist/cli/cli.mjs')).href)
