import type { Depth, Limits } from '@shared/depth'
import type { Report } from '@shared/report'
import { sentencesOf, textOf } from '@shared/report-reading'
import type { Driver } from './driver'
import type { Script, ScriptedModel } from './scripted-model'
import { startWeb } from './web-access'
import { articlePage, type Page, type WebServer, type WebServerOptions } from './web-server'
import { makeFolder, openFootnote, startModel } from './workspace'

export const QUESTION = 'What did the tidal turbine cost?'

export const FILES = {
  'ledger.txt': 'Our ledger says the tidal turbine cost 4.2 million. The private codeword is marzipan.',
}

/** A page long enough to count as an article. Its padding is its own, so that it is no copy of another. */
export function page(title: string, ...claims: string[]): string {
  const padding = Array.from(
    { length: 6 },
    (_, index) => `Paragraph ${index} of ${title} goes on about ${title}, as ${title} will.`,
  )
  return articlePage({ title, paragraphs: [claims.join(' '), ...padding], date: '2031-05-04' })
}

export const PAGES: Record<string, Page> = {
  '/gazette': page('Harbour Gazette', 'The tidal turbine cost 4.2 million to build.'),
  '/review': page('Energy Review', 'Auditors put the cost of the tidal turbine at 4.2 million.'),
}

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
    async limit(depth, change) {
      const { settings } = await footnote.workspace.call('getSettings', undefined)
      const limits = { ...settings.limits, [depth]: { ...settings.limits[depth], ...change } }
      return footnote.workspace.call('saveSettings', { settings: { ...settings, limits }, keys: {} })
    },
  }
}

export function verdictsOf({ blocks }: Pick<Report, 'blocks'>): [string, string | null][] {
  return sentencesOf(blocks).map((sentence) => [textOf(sentence), sentence.verdict])
}
