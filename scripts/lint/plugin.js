import { relative, sep } from 'node:path'
import { importProblem } from './layers.js'

/**
 * @typedef {{ source?: { value?: unknown } | null }} ImportNode
 * @typedef {{ cwd: string, filename: string, report(problem: { node: object, message: string }): void }} RuleContext
 */

const layers = {
  /**
   * @param {RuleContext} context
   * @returns {Record<string, (node: ImportNode) => void>}
   */
  create(context) {
    const file = relative(context.cwd, context.filename).replaceAll(sep, '/')
    /** @param {ImportNode} node */
    const check = ({ source }) => {
      if (typeof source?.value !== 'string') return
      const message = importProblem(file, source.value)
      if (message !== null) context.report({ node: source, message })
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      TSImportType: check,
    }
  },
}

export default { meta: { name: 'footnote' }, rules: { layers } }
