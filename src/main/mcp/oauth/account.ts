import type { AuthProvider } from '@modelcontextprotocol/client'
import pLimit from 'p-limit'
import { NOT_SIGNED_IN } from '@shared/contract/mcp'
import { messageOf, UserError } from '@shared/errors'
import { timeLimit } from '../../platform/time'
import type { SavedServer } from '../../store/mcp-servers'
import type { Registry } from '../definitions'
import type { Credentials, FlowParts } from './flows'

/** The server turned a request away unread, and only the user can mend that. */
export class SignInNeeded extends UserError {}

interface AccountParts extends FlowParts {
  registry: Registry
}

/** The user's sign-in to one server. Tokens are read from the keys each time, since another process may renew them. */
export class Account implements AuthProvider {
  /** Why the latest sign-in failed. */
  problem: string | null = null
  /** The tokens that have been sent, to be blanked in errors. */
  readonly sentTokens: Set<string> = new Set()
  private readonly tokenSentFor = new WeakMap<Response, string | undefined>()
  private readonly refusals = new Map<number, Response>()
  private signingIn: Promise<void> | null = null
  private readonly inTurn = pLimit(1)
  private stopping = new AbortController()

  constructor(
    private readonly parts: AccountParts,
    private readonly server: SavedServer,
  ) {}

  get isSigningIn(): boolean {
    return this.signingIn !== null
  }

  /** The fetch for the server's transport, which notes what each refusal was of. */
  watch(send: typeof fetch): typeof fetch {
    return async (input, init) => {
      const response = await send(input, init)
      if (response.status === 401 || response.status === 403) {
        this.refusals.set(response.status, response)
        this.tokenSentFor.set(response, new Headers(init?.headers).get('authorization')?.replace('Bearer ', ''))
      }
      return response
    }
  }

  async token(): Promise<string | undefined> {
    const token = (await this.load())?.tokens?.access_token
    if (token) this.sentTokens.add(token)
    return token
  }

  /** One at a time: a server may end a sign-in whose refresh token is used twice. */
  onUnauthorized({ response }: { response: Response }): Promise<void> {
    const { signal } = this.stopping
    return this.inTurn(() => this.refresh(this.tokenSentFor.get(response), signal))
  }

  setNeeded(isNeeded: boolean): void {
    this.parts.registry.setNeedsSignIn(this.server, isNeeded)
  }

  /** `reconnect` is called before, to learn what the server asks for, and after. A failure is left in `problem`. */
  signIn(reconnect: () => Promise<void>, deadlineMs: number): Promise<void> {
    return (this.signingIn ??= this.authorise(reconnect, deadlineMs).finally(() => (this.signingIn = null)))
  }

  async signOut(): Promise<void> {
    await this.stop()
    await this.parts.registry.saveSignIn(this.server, '')
    this.setNeeded(true)
  }

  /** Ends a sign-in or a refresh that is under way. */
  async stop(): Promise<void> {
    this.stopping.abort()
    this.stopping = new AbortController()
    await Promise.all([this.signingIn, this.inTurn(() => undefined)])
  }

  private async authorise(reconnect: () => Promise<void>, deadlineMs: number): Promise<void> {
    const { registry } = this.parts
    const [stopped, deadline] = [this.stopping.signal, timeLimit(deadlineMs)]
    this.problem = null
    try {
      const [{ signIn }, { target, secrets }] = await Promise.all([import('./flows'), registry.load(this.server)])
      if (target.type === 'stdio') throw new UserError('A program has no sign-in.')
      if (this.refusals.size === 0) await reconnect()
      const request = { url: target.url, options: secrets.oauth ?? {}, refusals: [...this.refusals.values()] }
      const credentials = await signIn(this.parts, request, AbortSignal.any([stopped, deadline]))
      await registry.saveSignIn(this.server, JSON.stringify(credentials))
      this.setNeeded(false)
      await reconnect()
    } catch (error) {
      if (stopped.aborted) return
      this.problem = deadline.aborted ? 'The sign-in was not finished in time. Try again.' : messageOf(error)
    }
  }

  private async refresh(refused: string | undefined, signal: AbortSignal): Promise<void> {
    const saved = await this.load()
    if (!saved?.tokens) throw new SignInNeeded(NOT_SIGNED_IN)
    if (saved.tokens.access_token !== refused) return
    const renewed = saved.tokens.refresh_token
      ? await (await import('./flows')).refresh(this.parts, saved, signal)
      : { url: saved.url }
    // The user has signed in or out meanwhile, or another process was quicker.
    if ((await this.token()) !== refused) return
    if (!renewed) throw new SignInNeeded('Its sign-in could not be renewed. Try later, or sign in again in Settings.')
    await this.parts.registry.saveSignIn(this.server, renewed.tokens ? JSON.stringify(renewed) : '')
    if (!renewed.tokens) throw new SignInNeeded('Its sign-in has expired. Sign in again, under Settings → Tools.')
  }

  private async load(): Promise<Credentials | null> {
    const { registry } = this.parts
    const saved = await registry.loadSignIn(this.server)
    // The SDK checked these when it received them.
    const credentials = saved === null ? null : (JSON.parse(saved) as Credentials)
    const target = registry.targetOf(this.server)
    return target?.type !== 'stdio' && credentials?.url === target?.url ? credentials : null
  }
}
