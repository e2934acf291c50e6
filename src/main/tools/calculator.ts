import { z } from 'zod'
import { shorten } from '@shared/format/words'
import { evaluateArithmetic, formatResult } from '../text/figures/arithmetic'
import { defineAskTool, stepOf, type AskTool } from './ask-tool'

export const calculator: AskTool = defineAskTool({
  name: 'calculator',
  description: 'Works out arithmetic: numbers, + - * / ^, % and brackets. For a root use ^ 0.5.',
  schema: z.object({ expression: z.string().trim().min(1).max(500) }),
  run({ expression }, use) {
    const step = stepOf(use, `Calculating ${shorten(expression, 100)}`)
    const result = evaluateArithmetic(expression)
    if (!result.ok) return { state: 'failed', kind: 'invalid-input', message: result.reason }
    const value = formatResult(result.value)
    step.done(`Calculated ${shorten(expression, 100)}`, value)
    return { state: 'done', text: value, places: [], calculation: expression }
  },
})
