import { resolve } from 'node:path'
import { relayThrough } from './relay'
import { startScriptedModel } from './scripted-model'

const [given] = process.argv.slice(2)
if (given === undefined) {
  console.error('Usage: npm run relay -- FOLDER')
  process.exit(2)
}
const folder = resolve(given)
const { env } = await startScriptedModel(relayThrough(folder))
const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`)
console.log(`Requests appear in ${folder}. Start Footnote with:\n\n${variables.join(' ')}`)
