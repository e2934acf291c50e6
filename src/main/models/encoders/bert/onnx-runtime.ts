import { createRequire as requireFrom } from 'node:module'
import type * as Onnx from 'onnxruntime-node'

// Required, since `import` ignores NODE_PATH, by which the launcher supplies this package where npm has dropped it.
export const { InferenceSession, Tensor }: typeof Onnx = requireFrom(import.meta.url)('onnxruntime-node')
export type InferenceSession = Onnx.InferenceSession
