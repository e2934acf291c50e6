import type { HubFile } from '../model-files'

export interface CatalogueEntry extends HubFile {
  id: string
  label: string
  /** The least memory on which it is the best choice. */
  fromMemory: number
}

const GIB = 2 ** 30

/** Smallest first. A machine reports a little less memory than it was sold with, hence 7 and 30. */
export const CATALOGUE: readonly CatalogueEntry[] = [
  {
    id: 'qwen3.5-2b',
    label: 'Qwen3.5 2B',
    fromMemory: 0,
    repository: 'unsloth/Qwen3.5-2B-GGUF',
    revision: 'f6d5376be1edb4d416d56da11e5397a961aca8ae',
    file: 'Qwen3.5-2B-Q4_K_M.gguf',
    bytes: 1_280_835_840,
    sha256: 'aaf42c8b7c3cab2bf3d69c355048d4a0ee9973d48f16c731c0520ee914699223',
  },
  {
    id: 'qwen3.5-4b',
    label: 'Qwen3.5 4B',
    fromMemory: 7 * GIB,
    repository: 'unsloth/Qwen3.5-4B-GGUF',
    revision: 'e87f176479d0855a907a41277aca2f8ee7a09523',
    file: 'Qwen3.5-4B-Q4_K_M.gguf',
    bytes: 2_740_937_888,
    sha256: '00fe7986ff5f6b463e62455821146049db6f9313603938a70800d1fb69ef11a4',
  },
  {
    id: 'qwen3.5-9b',
    label: 'Qwen3.5 9B',
    fromMemory: 30 * GIB,
    repository: 'unsloth/Qwen3.5-9B-GGUF',
    revision: '3885219b6810b007914f3a7950a8d1b469d598a5',
    file: 'Qwen3.5-9B-Q4_K_M.gguf',
    bytes: 5_680_522_464,
    sha256: '03b74727a860a56338e042c4420bb3f04b2fec5734175f4cb9fa853daf52b7e8',
  },
]

export function recommendedFor(
  memoryBytes: number,
  catalogue: readonly CatalogueEntry[] = CATALOGUE,
): CatalogueEntry | undefined {
  return catalogue.findLast(({ fromMemory }) => fromMemory <= memoryBytes)
}
