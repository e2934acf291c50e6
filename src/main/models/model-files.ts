import { statSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '@shared/errors'
import { absolutePath } from '../absolute-path'
import type { Host } from '../platform/host'

/** One file on the hub, pinned so that neither its publisher nor a mirror can change it. */
export interface HubFile {
  repository: string
  revision: string
  file: string
  bytes: number
  sha256: string
}

export function addressOf({ repository, revision, file }: HubFile, endpoint = 'https://huggingface.co'): string {
  if (!/^https?:/.test(URL.parse(endpoint)?.protocol ?? ''))
    throw new UserError('HF_ENDPOINT is not a web address. Start it with https://, or unset it.')
  return `${endpoint.replace(/\/+$/, '')}/${repository}/resolve/${revision}/${file}`
}

export function modelsFolderOf({ env, home }: Pick<Host, 'env' | 'home'>): string {
  return env.FOOTNOTE_MODELS_DIR ? absolutePath(env.FOOTNOTE_MODELS_DIR) : join(home, 'models')
}

/** Where a file grows until its checksum has been verified. */
export function partOf(path: string): string {
  return `${path}.part`
}

/** Zero for a file that is not there. */
export function sizeOf(path: string): number {
  try {
    return statSync(path).size
  } catch {
    return 0
  }
}
