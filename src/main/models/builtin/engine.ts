import {
  getLlama,
  LlamaGrammarEvaluationState,
  LlamaLogLevel,
  resolveChatWrapper,
  TokenBias,
  type ChatHistoryItem,
  type ChatWrapper,
  type Llama,
  type LlamaContextSequence,
  type LlamaModel,
  type SequenceEvaluateOptions,
  type Token,
} from 'node-llama-cpp'
import { threadsUpTo } from '../model-process'
import type { Ending, Job } from './protocol'

/** A prompt is evaluated in pieces, with progress reported after each, so that the parent sees no stall. */
const PIECE_TOKENS = 256
/** A prompt that leaves less than this for the reply is too long. */
const LEAST_REPLY_TOKENS = 256
/** Kept back from the output cap, to close whatever JSON is open. */
const CLOSING_TOKENS = 40
const SMALLEST_CONTEXT = 2_048

type Progress = (text: string) => void

export function openLlama(useGpu: boolean): Promise<Llama> {
  return getLlama({
    gpu: useGpu && 'auto',
    build: 'never',
    skipDownload: true,
    progressLogs: false,
    logLevel: LlamaLogLevel.error,
  })
}

/** A model in memory. */
export class Engine {
  private constructor(
    private readonly sequence: LlamaContextSequence,
    private readonly wrapper: ChatWrapper,
  ) {}

  static async load(llama: Llama, { path, contextTokens, threads }: Job, progress: Progress): Promise<Engine> {
    const model = await llama.loadModel({
      modelPath: path,
      gpuLayers: { fitContext: { contextSize: contextTokens } },
      onLoadProgress: () => progress(''),
    })
    const max = Math.min(contextTokens, model.trainContextSize)
    const context = await model.createContext({
      contextSize: { min: Math.min(SMALLEST_CONTEXT, max), max },
      threads: threads ?? threadsUpTo(llama.cpuMathCores),
    })
    const wrapper = resolveChatWrapper(model, {
      warningLogs: false,
      customWrapperSettings: {
        qwen: { thoughts: 'discourage' },
        gemma4: { reasoning: false },
        seed: { thinkingBudget: 0 },
        jinjaTemplate: { reasoning: false },
      },
    })
    return new Engine(context.getSequence(), wrapper)
  }

  async generate(job: Job, progress: Progress): Promise<Ending> {
    const { model, contextSize } = this.sequence
    const { contextText, stopGenerationTriggers } = this.wrapper.generateContextState({ chatHistory: historyOf(job) })
    const prompt = contextText.tokenize(model.tokenizer)
    // The library drops the start of a context that fills, so it must never fill.
    const cap = Math.min(job.maxOutputTokens, contextSize - prompt.length - 1)
    if (cap < Math.min(job.maxOutputTokens, LEAST_REPLY_TOKENS)) return { type: 'overflow', contextTokens: contextSize }
    await this.read(prompt.slice(0, -1), progress)

    const stops = stopGenerationTriggers.flatMap(({ values }) => (values.every(isString) ? values.join('') : []))
    stops.push(...job.turns.flatMap(({ text }) => closingTagsIn(text)))
    const tokens: Token[] = []
    let text = ''
    let truncated = false
    const sampling =
      job.grammar === null
        ? proseSampling(model, tokens)
        : await this.jsonSampling(job.grammar, () => {
            const { isInString, isLooping } = placeIn(text)
            truncated ||= tokens.length >= Math.max(cap - CLOSING_TOKENS, cap * 0.75)
            return isLooping || truncated ? (isInString ? '"' : ']}') : ''
          })
    for await (const token of this.sequence.evaluate(prompt.slice(-1), sampling)) {
      tokens.push(token)
      text = model.detokenize(tokens)
      const end = job.grammar === null ? endOfProse(text, stops) : null
      text = text.slice(0, end ?? undefined)
      progress(text)
      if (end !== null) break
      if (tokens.length >= cap) {
        truncated = true
        break
      }
    }
    return { type: 'generated', text, truncated, inputTokens: prompt.length, outputTokens: tokens.length }
  }

  /** Keeps what this prompt shares with the one before, which in a tool loop is most of it. */
  private async read(prompt: Token[], progress: Progress): Promise<void> {
    await this.sequence.adaptStateToTokens(prompt, false)
    for (let from = this.sequence.nextTokenIndex; from < prompt.length; from += PIECE_TOKENS) {
      await this.sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(from, from + PIECE_TOKENS))
      progress('')
    }
  }

  /** `closers` names the characters to write next if the grammar allows them, which ends a loop in valid JSON. */
  private async jsonSampling(gbnf: string, closers: () => string): Promise<SequenceEvaluateOptions> {
    const { model } = this.sequence
    const grammar = await model.llama.createGrammar({ grammar: gbnf })
    return {
      // No penalty for repeating: it would count against a second equal verdict.
      temperature: 0,
      grammarEvaluationState: new LlamaGrammarEvaluationState({ model, grammar }),
      tokenBias: () => {
        const bias = new TokenBias(model.tokenizer)
        for (const closer of closers()) bias.set(model.tokenize(closer, false, 'trimLeadingSpace'), { logit: 100 })
        return bias
      },
    }
  }
}

function proseSampling(model: LlamaModel, tokens: Token[]): SequenceEvaluateOptions {
  // A reply that opens with a tag is thinking aloud, or copying the prompt.
  const opening = new TokenBias(model.tokenizer)
  for (const tag of ['<', '</', '<think>'])
    opening.set(model.tokenize(tag, true, 'trimLeadingSpace').slice(0, 1), 'never')
  return {
    temperature: 0,
    repeatPenalty: { punishTokens: () => tokens.slice(-64), penalty: 1.05 },
    tokenBias: () => (tokens.length === 0 ? opening : new TokenBias(model.tokenizer)),
  }
}

function endOfProse(text: string, stops: string[]): number | null {
  const stop = stops.map((words) => text.indexOf(words)).find((index) => index > 0)
  return stop ?? loopStartOf(text)
}

function historyOf({ turns }: Job): ChatHistoryItem[] {
  const history = turns.map(({ role, text }): ChatHistoryItem => {
    return role === 'assistant' ? { type: 'model', response: [text] } : { type: role, text }
  })
  return [...history, { type: 'model', response: [] }]
}

function isString(value: unknown): boolean {
  return typeof value === 'string'
}

/** Shorter repeats are ordinary: a name, a citation, the cells of a table. */
const SHORTEST_ECHO = 80
const SHORTEST_REPEATED_ITEM = 8

/** Where to cut text that has begun to repeat itself, or null if it has not. */
export function loopStartOf(text: string): number | null {
  const last = text.length - SHORTEST_ECHO
  if (last <= 0) return null
  const tail = text.slice(last)
  const second = text.lastIndexOf(tail, last - 1)
  const first = second > 0 ? text.lastIndexOf(tail, second - 1) : -1
  // Two copies may be a summary and its body. The line under a table's header also repeats, but has no letters.
  if (first === -1 || !/[\p{L}\p{N}]/u.test(tail)) return null
  let start = second
  const period = second - first
  while (start > period && text[start - 1] === text[start - 1 - period]) start -= 1
  return start
}

/** The tags that close the parts of a prompt. A reply that writes one has gone on to copy the prompt. */
export function closingTagsIn(prompt: string): string[] {
  return [...new Set(prompt.match(/<\/[a-z-]+>$/gm))]
}

interface JsonPlace {
  isInString: boolean
  /** The open string repeats itself, or an open array has the same item twice. */
  isLooping: boolean
}

/** Where a piece of unfinished JSON stands. */
export function placeIn(json: string): JsonPlace {
  const open: { items: Set<string> | null; start: number; hasRepeat: boolean }[] = []
  let stringStart: number | null = null
  for (let index = 0; index < json.length; index++) {
    const character = json[index]
    const inner = open.at(-1)
    if (stringStart !== null) {
      if (character === '\\') index += 1
      else if (character === '"') stringStart = null
    } else if (character === '"') stringStart = index + 1
    else if (character === '[' || character === '{')
      open.push({ items: character === '[' ? new Set() : null, start: index + 1, hasRepeat: false })
    else if (character === ']' || character === '}') open.pop()
    else if (character === ',' && inner?.items) {
      const item = json.slice(inner.start, index).trim()
      inner.hasRepeat ||= item.length >= SHORTEST_REPEATED_ITEM && inner.items.has(item)
      inner.items.add(item)
      inner.start = index + 1
    }
  }
  const echoes = stringStart !== null && loopStartOf(json.slice(stringStart)) !== null
  return { isInString: stringStart !== null, isLooping: echoes || open.some(({ hasRepeat }) => hasRepeat) }
}
