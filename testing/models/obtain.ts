import { mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '@shared/errors'
import { CATALOGUE } from '../../src/main/models/builtin/downloads'
import { addressOf, download, modelsFolderOf, type HubFile } from '../../src/main/models/download'
import { sizeOf } from '../../src/main/platform/files'
import type { Host } from '../../src/main/platform/host'
import { convertSmolLm } from './gguf'

const CONVERTED = 'SmolLM2-360M-Instruct-Q8_0.gguf'
const SMOL_LM: HubFile[] = (
  [
    ['config.json', 846, '224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee'],
    ['tokenizer.json', 2_104_556, '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c'],
    ['tokenizer_config.json', 3_764, '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df'],
    ['model.safetensors', 723_674_912, 'e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e'],
  ] as const
).map(([file, bytes, sha256]) => ({
  repository: 'HuggingFaceTB/SmolLM2-360M-Instruct',
  revision: 'a10cc1512eabd3dde888204e902eca88bddb4951',
  file,
  bytes,
  sha256,
}))

/** The path of the best model at hand: one that is downloaded, else the catalogue's smallest, else a far weaker one. */
export async function obtainModel(host: Host, say: (line: string) => void): Promise<string> {
  const folder = modelsFolderOf(host)
  const fetchInto = async (into: string, entry: HubFile): Promise<string> => {
    const path = join(into, entry.file)
    if (sizeOf(path) === entry.bytes) return path
    say(`Downloading ${entry.repository}/${entry.file} into ${into}…`)
    const url = addressOf(entry, host.env.HF_ENDPOINT)
    await download({ ...entry, url, path }, { fetch: host.fetch, signal: new AbortController().signal })
    return path
  }

  const published = CATALOGUE.findLast(({ file, bytes }) => sizeOf(join(folder, file)) === bytes) ?? CATALOGUE[0]
  try {
    if (published) return await fetchInto(folder, published)
  } catch (error) {
    say(messageOf(error))
  }

  const [weights, path] = [join(folder, 'test', 'weights'), join(folder, 'test', CONVERTED)]
  if (sizeOf(path) > 0) return path
  await mkdir(weights, { recursive: true })
  for (const entry of SMOL_LM) await fetchInto(weights, entry)
  say('Converting it to GGUF…')
  await convertSmolLm(weights, path)
  await rm(weights, { recursive: true })
  return path
}
