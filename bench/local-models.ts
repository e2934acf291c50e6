// How fast pages are embedded, and what another busy program does to each local model.
import { spawn } from 'node:child_process'
import { copyFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { obtainModel } from '@testing/models/obtain'
import { textToRead } from '../src/main/library/search/ranking'
import { Runtime } from '../src/main/models/builtin/runtime'
import { Encoder } from '../src/main/models/encoders/bert/encoder'
import { EncoderDownloads, ENCODERS, type EncoderEntry } from '../src/main/models/encoders/downloads'
import type { Input, ModelSpec } from '../src/main/models/encoders/protocol'
import { EncoderRuntime } from '../src/main/models/encoders/runtime'
import type { Host } from '../src/main/platform/host'
import { openDatabase } from '../src/main/store/database'
import { passageAt, placeSchema } from '../src/main/store/library/passages'
import { openWorkspace } from '../src/main/workspace/open'
import { scratchFolder } from './support/data'
import { report } from './support/figures'
import { hostWithModels, percentile } from './support/search-sets'

const FILING = { name: 'BESTBUY_2024Q2_10Q.pdf', pages: 30 }
/** The usual small embedder, with twelve layers. */
const E5_SMALL: EncoderEntry = {
  repository: 'intfloat/e5-small-v2',
  revision: 'ffb93f3bd4047442299a41ebb6fa998a38507c52',
  files: [
    {
      file: 'tokenizer.json',
      bytes: 711_396,
      sha256: 'd241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66',
    },
    {
      file: 'model.safetensors',
      bytes: 133_466_304,
      sha256: '45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1',
    },
  ],
  heads: 12,
  maxTokens: 320,
}
const ROUNDS = 3

const [data = ''] = process.argv.slice(2)
const host = hostWithModels()
const { signal } = new AbortController()
const downloads = new EncoderDownloads(
  host,
  () => false,
  () => undefined,
  {},
)

async function specOf(entry: EncoderEntry): Promise<ModelSpec> {
  await downloads.obtain(entry)
  const { problem } = downloads.statusOf(entry)
  if (problem !== null) throw new Error(problem)
  return { ...entry, folder: downloads.folderOf(entry) }
}

/** As the embedder is given them. */
async function passagesOfFiling(): Promise<string[]> {
  const [home, folder] = [scratchFolder(), scratchFolder()]
  copyFileSync(join(data, 'filings/files', FILING.name), join(folder, FILING.name))
  const workspace = openWorkspace({ ...host, home, env: { ...host.env, FOOTNOTE_LOCAL_MODELS: 'off' } })
  await workspace.indexFolder(folder, () => undefined)
  await workspace.close()
  const db = openDatabase(join(home, 'footnote.db'))
  const places = placeSchema.array().parse(db.prepare('SELECT snapshot_id AS snapshotId, start FROM passages').all())
  return places.map((place) => textToRead(db, passageAt(db, place)))
}

/** They take turns on each passage, so that both meet the same state of the machine. */
async function pagesPerCpuSecond(entries: EncoderEntry[], texts: string[]): Promise<number[]> {
  const models = await Promise.all(
    entries.map(async (entry) => ({ encoder: await Encoder.load(await specOf(entry), 1), seconds: 0 })),
  )
  for (const text of texts) {
    for (const model of models) {
      const before = process.cpuUsage()
      await model.encoder.run([text])
      const { user, system } = process.cpuUsage(before)
      model.seconds += (user + system) / 1e6
    }
  }
  return models.map(({ seconds }) => FILING.pages / seconds)
}

interface Model {
  /** Gets the round's number, since a language model remembers its last prompt. */
  work(round: number): Promise<{ type: string }>
  close(): Promise<void>
}

function encoderOn(on: Host, model: ModelSpec, inputs: Input[]): Model {
  const runtime = new EncoderRuntime(on)
  return { work: () => runtime.run({ model, inputs }, 'now', signal), close: () => runtime.close() }
}

function builtinOn(on: Host, path: string, texts: string[]): Model {
  const runtime = new Runtime(on)
  const job = { path, contextTokens: 2_048, grammar: null, maxOutputTokens: 16 }
  const textOf = (round: number): string => `${round}. Summarise this: ${texts[round]?.slice(0, 250)}`
  return {
    work: (round) => runtime.run({ ...job, turns: [{ role: 'user', text: textOf(round) }] }, signal, () => undefined),
    close: () => runtime.close(),
  }
}

/** Median seconds for each number of threads, after a round that loads the model. */
async function secondsBy(threads: (number | undefined)[], open: (on: Host) => Model): Promise<number[]> {
  const models = threads.map((count) => ({
    model: open({ ...host, env: { ...host.env, FOOTNOTE_GPU: 'off', FOOTNOTE_THREADS: count?.toString() } }),
    times: [] as number[],
  }))
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { model, times } of models) {
      const startedAt = performance.now()
      const reply = await model.work(round)
      if (reply.type !== 'done' && reply.type !== 'generated') throw new Error(JSON.stringify(reply))
      if (round > 0) times.push((performance.now() - startedAt) / 1000)
    }
  }
  await Promise.all(models.map(({ model }) => model.close()))
  return models.map(({ times }) => percentile(times, 0.5))
}

const passages = await passagesOfFiling()
const [own = NaN, usual = NaN] = await pagesPerCpuSecond([ENCODERS.embedders.english, E5_SMALL], passages)
report([
  {
    measure: 'Embedding',
    value: own,
    unit: 'pages a CPU second',
    baseline: { name: 'e5-small-v2', value: usual },
    target: { of: 'ratio', least: 2 },
  },
])

const long = passages.filter((text) => text.length > 600)
const inputsOf = (count: number, first?: string): Input[] =>
  long.slice(0, count).map((text): Input => (first === undefined ? [text] : [first, text]))
const [embedder, checker] = [await specOf(ENCODERS.embedders.english), await specOf(ENCODERS.checker)]
const gguf = await obtainModel(host, console.warn)
const MODELS: Record<string, (on: Host) => Model> = {
  Embedder: (on) => encoderOn(on, embedder, inputsOf(40)),
  'Checking model': (on) => encoderOn(on, checker, inputsOf(2, 'Revenue fell.')),
  'Built-in model': (on) => builtinOn(on, gguf, long),
}

const busy = spawn(process.execPath, ['-e', 'for (;;);'], { stdio: 'ignore' })
try {
  for (const [name, open] of Object.entries(MODELS)) {
    const [byDefault = NaN, one = NaN, all = NaN] = await secondsBy([undefined, 1, availableParallelism()], open)
    const baseline = { name: 'one thread', value: one }
    report([
      { measure: `${name}, one core busy`, value: byDefault, unit: 's', baseline, target: { of: 'ratio', most: 1.2 } },
      { measure: `${name}, with a thread on every core`, value: all, unit: 's', baseline },
    ])
  }
} finally {
  busy.kill()
}
