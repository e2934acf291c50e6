import { z } from 'zod'
import { shorten } from '@shared/format/words'
import { defineTool, ToolFailure, type Tool } from '../agent/tool'
import { evaluateArithmetic, formatResult } from '../text/figures/arithmetic'
import type { ToolContext } from './context'

export function calculateTool({ step, calculations }: ToolContext): Tool {
  return defineTool({
    name: 'calculate',
    description: 'Works out arithmetic on figures that you were shown: + - * / ^, % and brackets.',
    schema: z.object({ expression: z.string().trim().min(1).max(500) }),
    run({ expression }, id) {
      const what = shorten(expression, 100)
      const result = evaluateArithmetic(expression)
      if (!result.ok) throw new ToolFailure('invalid-input', result.reason, { label: `Could not calculate ${what}` })
      const value = formatResult(result.value)
      step(id, `Calculating ${what}`).done(`Calculated ${what}`, value)
      calculations.push(expression)
      return value
    },
  })
}
