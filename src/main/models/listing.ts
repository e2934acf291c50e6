import { z } from 'zod'
import type { ListedModel } from '@shared/contract/providers'
import { UserError } from '@shared/errors'
import { providerOf, serverOf, type ProviderAccess } from '../platform/providers'
import { timeLimit } from '../platform/time'
import { jsonOrNull } from '../text/json'
import { classifyFailure, notAModelServer } from './client/failures'
import { causeOf, ProviderError } from './provider-error'
import { headersFor } from './transports/wire'

const LIST_MS = 15_000
const NOT_FOR_CHAT =
  /embed|rerank|whisper|\btts|transcribe|speech|audio|realtime|moderation|guard|dall-e|image|sora|\bveo|lyria|orpheus|\baqa|davinci|babbage|turbo-instruct|\bbge-|minilm/i

const size = z.int().positive().optional().catch(undefined)
const entrySchema = z.object({
  id: z.string().optional(),
  name: z.string().optional(),
  active: z.boolean().nullish(),
  lifecycle: z.string().nullish(),
  architecture: z.object({ output_modalities: z.string().array() }).optional().catch(undefined),
  context_length: size,
  context_window: size,
  max_input_tokens: size,
  max_model_len: size,
})
type Entry = z.infer<typeof entrySchema>
const listSchema = z.union([
  z.object({ data: entrySchema.array() }).transform(({ data }) => data),
  z.object({ models: entrySchema.array() }).transform(({ models }) => models),
])

/** The chat models that the provider offers now. Rejects with the cause, in the user's words. */
export async function listChatModels(
  access: ProviderAccess,
  send: typeof fetch,
  signal: AbortSignal,
): Promise<Omit<ListedModel, 'price'>[]> {
  const entries = await fetchList(access, send, signal).catch((error: unknown) => {
    throw explain(causeOf(error), access)
  })
  return entries
    .filter(isForChat)
    .map((entry) => ({
      // Gemini lists "models/…", and takes the name without it.
      model: (entry.id ?? entry.name ?? '').replace(/^models\/(?=gem)/, ''),
      contextTokens:
        entry.context_length ?? entry.context_window ?? entry.max_input_tokens ?? entry.max_model_len ?? null,
    }))
    .toSorted((a, b) => a.model.localeCompare(b.model, 'en', { numeric: true }))
}

async function fetchList(access: ProviderAccess, send: typeof fetch, signal: AbortSignal): Promise<Entry[]> {
  const response = await send(access.address + (providerOf(access.provider).listPath ?? '/models'), {
    headers: headersFor(access),
    signal: AbortSignal.any([signal, timeLimit(LIST_MS)]),
  })
  const body = await response.text()
  const list = listSchema.safeParse(jsonOrNull(body))
  if (response.ok && list.success) return list.data
  throw new ProviderError(response.status, body, response.headers)
}

function isForChat({ id, name, active, lifecycle, architecture }: Entry): boolean {
  const model = id ?? name
  if (!model || active === false || lifecycle === 'retired') return false
  return !NOT_FOR_CHAT.test(model) && (architecture?.output_modalities.includes('text') ?? true)
}

function explain(cause: ProviderError | UserError, access: ProviderAccess): UserError {
  if (cause instanceof UserError) return cause
  if (cause.status === 404) {
    return new UserError(`${serverOf(access)} has no list of models. Check its address, or type the model’s name.`)
  }
  const model = { ...access, model: 'its models', problem: null }
  const { action, reason } = classifyFailure(cause.without(access.key), model, new Set(), Date.now())
  return new UserError(action === 'give-up' || action === 'retry' ? reason : notAModelServer(access))
}
