import { sentencesOf, textOf } from '@shared/report/reading'
import type { Report } from '@shared/report/schema'
import { DEFAULT_LIMITS, type Depth, type Limits } from '@shared/runs/depth'
import type { Driver } from './driver'
import type { Script, ScriptedModel } from './scripted-model'
import { FILES, PAGES } from './small-world'
import { startWeb } from './web-access'
import type { WebServer, WebServerOptions } from './web-server'
import { makeFolder, openFootnote, startModel } from './workspace'

export interface Team {
  model: ScriptedModel
  web: WebServer
  footnote: Driver
  folder: string
  limit(depth: Depth, limits: Partial<Limits>): Promise<unknown>
}

/** A workspace with a scripted model, a small web and a folder. */
export async function setUpTeam(
  script?: Script,
  webOptions: Partial<WebServerOptions> = {},
  files: Record<string, string> = FILES,
): Promise<Team> {
  const [model, web] = await Promise.all([startModel(script), startWeb({ pages: PAGES, hosts: 6, ...webOptions })])
  const footnote = openFootnote({ env: { ...model.env, ...web.env } })
  return {
    model,
    web,
    footnote,
    folder: makeFolder(files),
    limit: (depth, change) =>
      footnote.configure({ limits: { ...DEFAULT_LIMITS, [depth]: { ...DEFAULT_LIMITS[depth], ...change } } }),
  }
}

export function verdictsOf({ blocks }: Pick<Report, 'blocks'>): [string, string | null][] {
  return sentencesOf(blocks).map((sentence) => [textOf(sentence), sentence.verdict])
}
