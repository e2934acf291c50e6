import { type Reach, reachesOut } from '@shared/depth'
import type { Host } from '../host'
import type { ChatModel } from '../models/chat'
import type { Preferences } from '../settings/preferences'
import { WebAccess } from '../web/access'
import { webConfigFrom } from '../web/config'
import type { Web } from '../web/types'

/** What a run reaches outside the machine through. */
export interface Services {
  model: ChatModel | null
  web: Web
}

/** No route leads here when the web is off. If one ever did, it must fail rather than send anything. */
const NO_WEB: Web = {
  search: () => Promise.reject(new Error('This research was kept off the web.')),
  fetch: () => Promise.reject(new Error('This research was kept off the web.')),
}

/** Reads the settings at each start and resume, so that a change needs no restart. */
export class ServiceFinder {
  private readonly web: WebAccess

  constructor(
    private readonly host: Host,
    private readonly preferences: Preferences,
  ) {
    this.web = new WebAccess(host)
  }

  async forRun(reach: Reach, quotesOnly: boolean): Promise<Services> {
    return {
      model: quotesOnly ? null : await this.model(),
      web: reachesOut(reach)
        ? this.web.session(webConfigFrom(this.host.env, await this.preferences.searchAccess()))
        : NO_WEB,
    }
  }

  async model(): Promise<ChatModel | null> {
    const access = await this.preferences.modelAccess()
    if (access === null) return null
    // Loaded only now: Quotes only never needs the client.
    const { OpenAiCompatibleModel } = await import('../models/openai-compatible')
    return new OpenAiCompatibleModel({ ...access, fetch: this.host.fetch })
  }

  close(): Promise<void> {
    return this.web.close()
  }
}
