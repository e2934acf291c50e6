import type { ProviderId } from '@shared/contract/providers'
import { anthropicEvent, delta, event, refusal, type Answer } from './provider-servers'

/** The errors that each provider is documented or reported to give. */
export type Case = [provider: ProviderId, name: string, answer: Answer]

export function anthropicError(status: number, type: string, message: string): Answer {
  return { status, body: { type: 'error', error: { type, message } } }
}

const invalid = (message: string): Answer => anthropicError(400, 'invalid_request_error', message)

export function geminiError(code: number, status: string, message: string, details: object[] = []): Answer {
  return { status: code, body: [{ error: { code, message, status, details } }] }
}

function geminiQuota(quotaId: string, limit: number, retryDelay: string): Answer {
  const message = `You exceeded your current quota, please check your plan and billing details. Quota exceeded for metric: requests, limit: ${limit}`
  return geminiError(429, 'RESOURCE_EXHAUSTED', message, [
    { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
    { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay },
  ])
}

export function groqLimit(wait: string): Answer {
  const message = `Rate limit reached on tokens per minute (TPM): Limit 6000, Used 5034, Requested 1443. Please try again in ${wait}. Need more tokens? Upgrade at https://console.groq.com/settings/billing`
  return { status: 429, body: { error: { message, type: 'tokens', code: 'rate_limit_exceeded' } } }
}

const BEGUN = delta({ content: 'The first' })
const ANTHROPIC_BEGUN = anthropicEvent('message_start', { message: { usage: { input_tokens: 100 } } })

export const PASSING: Case[] = [
  ['openai', 'a rate limit', refusal(429, 'Rate limit reached. See billing.', { code: 'rate_limit_exceeded' })],
  ['openai', 'slow down', refusal(429, 'Slow down', { code: 'slow_down' })],
  ['openai', 'a server error', refusal(500, 'The server had an error')],
  ['openai', 'a cut connection', { pieces: [BEGUN], after: 'cut' }],
  ['openai', 'a stream that just ends', { pieces: [BEGUN] }],
  ['openai', 'a garbled event', { pieces: [BEGUN, 'data: {"choi\n\n'] }],
  ['compatible', 'a gateway’s page', { status: 502, body: '<html>Bad gateway</html>' }],
  ['anthropic', 'a rate limit', anthropicError(429, 'rate_limit_error', 'Number of requests exceeded')],
  ['anthropic', 'overload', anthropicError(529, 'overloaded_error', 'Overloaded')],
  [
    'anthropic',
    'overload in the stream',
    {
      pieces: [
        ANTHROPIC_BEGUN,
        anthropicEvent('error', { error: { type: 'overloaded_error', message: 'Overloaded' } }),
      ],
    },
  ],
  ['anthropic', 'a stream that just ends', { pieces: [ANTHROPIC_BEGUN] }],
  ['gemini', 'a minute’s quota', geminiQuota('GenerateRequestsPerMinutePerProjectPerModel', 10, '0.01s')],
  ['gemini', 'overload', geminiError(503, 'UNAVAILABLE', 'The model is overloaded.')],
  ['groq', 'a minute’s tokens', groqLimit('7ms')],
  ['groq', 'an error in x_groq', { pieces: [BEGUN, event({ choices: [], x_groq: { error: 'over_capacity' } })] }],
  [
    'groq',
    'a botched call',
    refusal(400, 'Failed to call a function.', { code: 'tool_use_failed', failed_generation: '<function=search' }),
  ],
  [
    'groq',
    'a botched call in the stream',
    { pieces: [event({ error: { message: 'Failed', type: 'invalid_request_error', code: 'tool_use_failed' } })] },
  ],
  ['openrouter', 'a timeout', refusal(408, 'Timed out', { code: 408 })],
  [
    'openrouter',
    'no credit for now',
    { ...refusal(402, 'In-flight budget', { code: 402 }), headers: { 'retry-after': '0' } },
  ],
  ['openrouter', 'an error under HTTP 200', refusal(200, 'Provider returned error', { code: 502 })],
  [
    'openrouter',
    'an error in the stream',
    { pieces: [': OPENROUTER PROCESSING\n\n', BEGUN, event({ error: { code: 429, message: 'Limited upstream' } })] },
  ],
  ['cerebras', 'a full queue', { status: 429, body: { message: 'High traffic', code: 'queue_exceeded' } }],
  ['ollama', 'a busy server', { status: 503, body: { error: 'server busy, please try again' } }],
  ['ollama', 'an error in the stream', { pieces: ['{"done":false}\n', '{"error":"runner stopped"}\n'] }],
]

const QUOTA = /out of quota or credit/
const KEY = /rejected the API key/
const MODEL = /has no model “m”/

export const LASTING: [...Case, RegExp][] = [
  ['openai', 'a wrong key', refusal(401, 'Incorrect API key provided'), /rejected the API key.*OPENAI_API_KEY/],
  ['openai', 'no quota', refusal(429, 'You exceeded your current quota', { type: 'insufficient_quota' }), QUOTA],
  ['openai', 'no credit', refusal(429, 'No credits', { code: 'credit_balance_exhausted' }), QUOTA],
  ['openai', 'a spend limit', refusal(429, 'Limit', { code: 'project_spend_limit_exceeded' }), QUOTA],
  ['openai', 'no such model', refusal(404, 'The model `m` does not exist'), MODEL],
  ['anthropic', 'a wrong key', anthropicError(401, 'authentication_error', 'invalid x-api-key'), /ANTHROPIC_API_KEY/],
  ['anthropic', 'a spend limit', anthropicError(429, 'enforced_spend_limit_reached', 'Limit reached'), QUOTA],
  ['anthropic', 'no credit', anthropicError(400, 'invalid_request_error', 'Your credit balance is too low'), QUOTA],
  ['anthropic', 'a usage limit', invalid('You have reached your specified API usage limits.'), QUOTA],
  ['anthropic', 'a workspace’s limit', invalid('You have reached your specified workspace API usage limits.'), QUOTA],
  ['anthropic', 'no workspace', invalid('anthropic-workspace-id is required for this key'), /ANTHROPIC_WORKSPACE_ID/],
  ['anthropic', 'a key of no workspace', invalid('This key is not scoped to a workspace'), /ANTHROPIC_WORKSPACE_ID/],
  ['anthropic', 'a closed account', invalid('This organization has been disabled.'), /account.*has been disabled/],
  ['deepseek', 'no credit', refusal(402, 'Insufficient Balance'), QUOTA],
  ['deepseek', 'no such model', refusal(400, 'Model Not Exist'), MODEL],
  ['mistral', 'no such model', { status: 400, body: { message: 'Invalid model: m', type: 'invalid_model' } }, MODEL],
  ['azure', 'no such deployment', refusal(404, 'The API deployment does not exist'), /name of your deployment/],
  ['xai', 'a wrong key', { status: 400, body: { error: 'Incorrect API key provided: sk***89.' } }, KEY],
  ['gemini', 'a wrong key', geminiError(400, 'INVALID_ARGUMENT', 'API key not valid.'), KEY],
  ['gemini', 'a day’s quota', geminiQuota('GenerateRequestsPerDayPerProjectPerModel', 20, '1s'), QUOTA],
  ['gemini', 'a model not in the plan', geminiQuota('GenerateRequestsPerMinutePerProjectPerModel', 0, '1s'), QUOTA],
  ['groq', 'no such model', refusal(404, 'No such model', { code: 'model_not_found' }), MODEL],
  ['groq', 'a retired model', refusal(400, 'It has been decommissioned', { code: 'model_decommissioned' }), MODEL],
  ['groq', 'a day’s tokens', groqLimit('1h2m3.5s'), /a wait of 63 minutes/],
  ['openrouter', 'no credit', { status: 402, body: { error: { code: 402, message: 'Insufficient credits' } } }, QUOTA],
  ['ollama', 'a model not pulled', { status: 404, body: { error: "model 'm' not found" } }, /ollama pull m/],
  [
    'ollama',
    'too little memory',
    { status: 500, body: { error: 'model requires more system memory' } },
    /Lower the context/,
  ],
  ['ollama', 'a web page', { body: '<html>Welcome</html>' }, /did not answer as Ollama does/],
  [
    'compatible',
    'another kind of server',
    { body: { welcome: true } },
    /did not answer as an OpenAI-compatible server/,
  ],
]

/** Each says that 4,096 tokens is the most, where it names a limit. */
export const OVERFLOWS: [...Case, isLimitNamed: boolean][] = [
  [
    'openai',
    'OpenAI',
    refusal(400, 'Your input exceeds the context window', { code: 'context_length_exceeded' }),
    false,
  ],
  [
    'openai',
    'OpenAI’s minute',
    refusal(429, 'Request too large on tokens per min (TPM): Limit 4096, Requested 9000.'),
    true,
  ],
  [
    'anthropic',
    'Anthropic',
    anthropicError(400, 'invalid_request_error', 'prompt is too long: 9000 tokens > 4096 maximum'),
    true,
  ],
  [
    'gemini',
    'Gemini',
    geminiError(
      400,
      'INVALID_ARGUMENT',
      'The input token count (9000) exceeds the maximum number of tokens allowed (4096).',
    ),
    true,
  ],
  ['groq', 'Groq', refusal(400, 'Please reduce the length of the messages or completion.'), false],
  [
    'groq',
    'Groq’s minute',
    refusal(413, 'Request too large (TPM): Limit 4096, Requested 9000', { code: 'rate_limit_exceeded' }),
    true,
  ],
  [
    'openrouter',
    'OpenRouter',
    refusal(400, "This endpoint's maximum context length is 4096 tokens.", { code: 400 }),
    true,
  ],
  [
    'lmstudio',
    'LM Studio',
    { status: 400, body: { error: 'The number of tokens to keep is greater than the context length' } },
    false,
  ],
  [
    'compatible',
    'llama.cpp',
    refusal(400, 'the request exceeds the available context size', { type: 'exceed_context_size_error', n_ctx: 4096 }),
    true,
  ],
  ['cerebras', 'Cerebras', { status: 400, body: '' }, false],
  ['ollama', 'Ollama', { status: 400, body: { error: 'the input length exceeds the context length' } }, false],
]
