import type { ReactElement } from 'react'
import type { Inspection } from '@shared/contract/inspector'
import styles from './inspector.module.css'
import { nameOfNode } from './words'

const ROW = 40
const NODE = { left: 44, width: 148, height: 24 }
const WIDTH = NODE.left * 2 + NODE.width
const END = '__end__'

/** The nodes in a column. An edge that skips ahead bows to the right, and one that loops back to the left. */
export function GraphView({ inspection, current }: { inspection: Inspection; current: string[] }): ReactElement {
  const { nodes, edges } = inspection
  const path = inspection.checkpoints.map(({ next }) => (next.length > 0 ? next : [END]))
  const visits = Map.groupBy(path.flat(), String)
  const isTaken = (source: string, target: string): boolean =>
    path.some((step, index) => step.includes(source) && path[index + 1]?.includes(target))
  const description = `The graph. The path taken: ${path.map((step) => nameOfNode(step[0] ?? END)).join(', ')}`

  return (
    <figure className={styles.graph} aria-label={description}>
      <svg viewBox={`0 0 ${WIDTH} ${nodes.length * ROW}`} aria-hidden>
        <marker
          id="arrowhead"
          viewBox="0 0 6 6"
          refX="5.5"
          refY="3"
          markerWidth="6"
          markerHeight="6"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0L6 3L0 6z" fill="context-stroke" />
        </marker>
        {edges.map(({ source, target }) => (
          <path
            key={`${source} ${target}`}
            className={styles.edge}
            data-taken={isTaken(source, target)}
            d={curveBetween(nodes.indexOf(source), nodes.indexOf(target))}
            markerEnd="url(#arrowhead)"
          />
        ))}
        {nodes.map((node, row) => {
          const count = visits.get(node)?.length ?? 0
          const isCurrent = (current.length > 0 ? current : [END]).includes(node)
          return (
            <g key={node} className={styles.node} data-taken={count > 0} data-current={isCurrent}>
              <rect x={NODE.left} y={middleOf(row) - NODE.height / 2} width={NODE.width} height={NODE.height} rx="6" />
              <text x={WIDTH / 2} y={middleOf(row)}>
                {nameOfNode(node)}
                {count > 1 && ` × ${count}`}
              </text>
            </g>
          )
        })}
      </svg>
    </figure>
  )
}

function middleOf(row: number): number {
  return (row + 0.5) * ROW
}

function curveBetween(from: number, to: number): string {
  const [start, end] = [middleOf(from), middleOf(to)]
  if (to === from + 1) return `M${WIDTH / 2} ${start + NODE.height / 2}V${end - NODE.height / 2}`
  const side = to > from ? 1 : -1
  const edge = WIDTH / 2 + (side * NODE.width) / 2
  const bow = edge + side * Math.min(NODE.left * 1.25, 14 + 9 * Math.abs(to - from))
  return `M${edge} ${start + side * 4}C${bow} ${start + side * 4} ${bow} ${end - side * 4} ${edge} ${end - side * 4}`
}
