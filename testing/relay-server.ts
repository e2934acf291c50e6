import { relayThrough } from './relay'
import { startScriptedModel } from './scripted-model'

const folder = String(process.argv.at(-1))
const { env } = await startScriptedModel(relayThrough(folder))
const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`)
console.log(`Requests appear in ${folder}. Start Footnote with:\n\n${variables.join(' ')}`)
