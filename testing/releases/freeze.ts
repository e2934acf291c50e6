// Writes the data folder by which every later release is tested: `npm run freeze`, once, when a version is released.
import assert from 'node:assert/strict'
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import { runEventSchema } from '@shared/runs/events'
import { RUN_KINDS } from '@shared/runs/tasks'
import { stringsOf } from '../../src/main/store/database'
import { Driver } from '../driver'
import { filesHolding } from '../library'
import { contentsOf } from './contents'
import { useEverything } from './use-everything'

/** Only a crash leaves rows in the first two. The others need a downloaded model, which fills them again. */
const EMPTY_TABLES = ['open_attempts', 'unfinished_snapshots', 'embedded_snapshots', 'passage_signs', 'passage_vectors']
/** Only 0.1.0 wrote it. */
const FORMER_EVENTS = ['edited']

const root = join(import.meta.dirname, '../..')
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const frozen = join(import.meta.dirname, version)
if (existsSync(frozen)) throw new Error(`${frozen} exists, and a released folder never changes. Raise the version.`)

// Its path is stored, so it is not the temporary folder that the system names, which may name the user.
const scratch = `/tmp/footnote-${version}`
const home = join(scratch, 'home')
rmSync(scratch, { recursive: true, force: true })
await useEverything(home, scratch)

const reopened = new Driver({ home }).workspace
const contents = await contentsOf(reopened)
await reopened.close()

const db = new Sqlite(join(home, 'footnote.db')).exec('VACUUM')
const lacking = (wanted: readonly string[], query: string): string[] => [
  ...new Set(wanted).difference(new Set(stringsOf(db, query))),
]
const tables = stringsOf(db, "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'")
const events = runEventSchema.options.map(({ shape }) => shape.type.value)
const unused = [
  ...tables.filter((name) => !EMPTY_TABLES.includes(name) && !db.prepare(`SELECT 1 FROM ${name}`).get()),
  ...lacking(events, "SELECT event ->> 'type' FROM events").filter((type) => !FORMER_EVENTS.includes(type)),
  ...lacking(RUN_KINDS, "SELECT graph FROM runs WHERE status = 'completed'").map((kind) => `a finished ${kind}`),
  ...lacking(RUN_KINDS, "SELECT graph FROM runs WHERE status = 'interrupted'").map((kind) => `an interrupted ${kind}`),
]
db.close()
assert.deepEqual(unused, [], 'use-everything.ts leaves these unused, so no test would show their loss.')
for (const path of [root, homedir(), dirname(process.execPath)])
  assert.deepEqual(filesHolding(home, `${path}/`), [], `The data names ${path}.`)

for (const name of ['snapshots', 'keys.json']) cpSync(join(home, name), join(frozen, 'home', name), { recursive: true })
writeFileSync(join(frozen, 'home', 'footnote.db.gz'), gzipSync(readFileSync(join(home, 'footnote.db')), { level: 9 }))
writeFileSync(join(frozen, 'contents.json'), `${JSON.stringify(contents)}\n`)
rmSync(scratch, { recursive: true })
console.log(`Wrote ${frozen}`)
