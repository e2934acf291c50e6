import { open, readFile, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'

const ALIGNMENT = 32
const BLOCK = 32
const VALUE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 }
const TENSOR = { f32: 0, q8: 8 }
const TOKEN = { normal: 1, control: 3 }

const NAMES = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  'model.layers': 'blk',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
}

const configSchema = z.object({
  hidden_size: z.int(),
  intermediate_size: z.int(),
  max_position_embeddings: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  num_hidden_layers: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
})
const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ id: z.int() })),
  model: z.object({ vocab: z.record(z.string(), z.int()), merges: z.array(z.string()) }),
})
const tensorSchema = z.object({
  dtype: z.literal('BF16'),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
})

/** Turns SmolLM2's published weights into an 8-bit GGUF file, for tests where no GGUF file can be had. */
export async function convertSmolLm(folder: string, path: string): Promise<void> {
  const jsonOf = async (name: string): Promise<unknown> => JSON.parse(await readFile(join(folder, name), 'utf8'))
  const config = configSchema.parse(await jsonOf('config.json'))
  const { chat_template } = z.object({ chat_template: z.string() }).parse(await jsonOf('tokenizer_config.json'))
  const metadata = metadataOf(config, tokenizerSchema.parse(await jsonOf('tokenizer.json')), chat_template)
  const tensors = tensorsOf(await readFile(join(folder, 'model.safetensors')), config)

  let offset = 0
  const descriptions = tensors.flatMap(({ name, shape, type, data }) => {
    const start = offset
    offset += data.length
    return [text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(start)]
  })
  const start = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(metadata.length)]
  const header = aligned(Buffer.concat([...start, ...metadata, ...descriptions]))
  const file = await open(`${path}.part`, 'w')
  for (const piece of [header, ...tensors.map(({ data }) => data)]) await file.appendFile(piece)
  await file.close()
  await rename(`${path}.part`, path)
}

function metadataOf(
  config: z.infer<typeof configSchema>,
  { added_tokens, model }: z.infer<typeof tokenizerSchema>,
  template: string,
): Buffer[] {
  const whole = (value: number): Buffer[] => [u32(VALUE.uint32), u32(value)]
  const real = (value: number): Buffer[] => [u32(VALUE.float32), Buffer.from(Float32Array.of(value).buffer)]
  const words = (value: string): Buffer[] => [u32(VALUE.string), text(value)]
  const list = (type: number, items: Buffer[]): Buffer[] => [u32(VALUE.array), u32(type), u64(items.length), ...items]
  const vocabulary = Object.entries(model.vocab).toSorted((a, b) => a[1] - b[1])
  const special = new Set(added_tokens.map(({ id }) => id))
  const tokens = vocabulary.map(([token]) => text(token))
  const kinds = vocabulary.map(([, id]) => u32(special.has(id) ? TOKEN.control : TOKEN.normal))
  return Object.entries({
    'general.architecture': words('llama'),
    'llama.block_count': whole(config.num_hidden_layers),
    'llama.context_length': whole(config.max_position_embeddings),
    'llama.embedding_length': whole(config.hidden_size),
    'llama.feed_forward_length': whole(config.intermediate_size),
    'llama.attention.head_count': whole(config.num_attention_heads),
    'llama.attention.head_count_kv': whole(config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': real(config.rms_norm_eps),
    'llama.rope.freq_base': real(config.rope_theta),
    'tokenizer.chat_template': words(template),
    'tokenizer.ggml.model': words('gpt2'),
    'tokenizer.ggml.pre': words('smollm'),
    'tokenizer.ggml.tokens': list(VALUE.string, tokens),
    'tokenizer.ggml.token_type': list(VALUE.int32, kinds),
    'tokenizer.ggml.merges': list(VALUE.string, model.merges.map(text)),
    'tokenizer.ggml.bos_token_id': whole(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': whole(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': [u32(VALUE.bool), Buffer.of(0)],
  }).map(([key, value]) => Buffer.concat([text(key), ...value]))
}

function tensorsOf(
  file: Buffer,
  config: z.infer<typeof configSchema>,
): { name: string; shape: number[]; type: number; data: Buffer }[] {
  const start = 8 + Number(file.readBigUInt64LE())
  const { __metadata__: _, ...listed } = z.looseObject({}).parse(JSON.parse(file.toString('utf8', 8, start)))
  return Object.entries(z.record(z.string(), tensorSchema).parse(listed)).map(([original, tensor]) => {
    const name = Object.entries(NAMES).reduce((result, [from, to]) => result.replace(from, to), original)
    const { shape, data_offsets: offsets } = tensor
    const bits = new Uint32Array((offsets[1] - offsets[0]) / 2)
    for (let index = 0; index < bits.length; index++)
      bits[index] = file.readUInt16LE(start + offsets[0] + 2 * index) << 16
    const values = new Float32Array(bits.buffer)
    if (shape.length === 1) return { name, shape, type: TENSOR.f32, data: aligned(Buffer.from(values.buffer)) }
    const { hidden_size: width, num_attention_heads: heads } = config
    const ordered = /attn_[qk]\./.test(name) ? interleaved(values, width, width / heads) : values
    return { name, shape, type: TENSOR.q8, data: aligned(quantised(ordered)) }
  })
}

/** Transformers rotates each row of a head with one from its other half; llama.cpp rotates neighbours. */
function interleaved(values: Float32Array, width: number, headRows: number): Float32Array {
  const result = new Float32Array(values.length)
  for (let row = 0; row < values.length / width; row++) {
    const place = row % headRows
    const from = row - place + (place % 2) * (headRows / 2) + Math.floor(place / 2)
    result.set(values.subarray(from * width, (from + 1) * width), row * width)
  }
  return result
}

/** Q8_0: each block is a half-precision scale and 32 signed bytes. */
function quantised(values: Float32Array): Buffer {
  const result = new DataView(new ArrayBuffer((values.length / BLOCK) * (BLOCK + 2)))
  for (let from = 0, to = 0; from < values.length; from += BLOCK, to += BLOCK + 2) {
    let largest = 0
    for (let index = 0; index < BLOCK; index++) largest = Math.max(largest, Math.abs(values[from + index] ?? 0))
    result.setFloat16(to, largest / 127, true)
    for (let index = 0; index < BLOCK; index++)
      result.setInt8(to + 2 + index, Math.round(((values[from + index] ?? 0) * 127) / (largest || 1)))
  }
  return Buffer.from(result.buffer)
}

function aligned(data: Buffer): Buffer {
  return Buffer.concat([data], Math.ceil(data.length / ALIGNMENT) * ALIGNMENT)
}

function u32(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer)
}

function u64(value: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer)
}

function text(value: string): Buffer {
  return Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)])
}
