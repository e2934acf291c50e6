import { OPENING_WORDS } from '../../../cli/eval/answers'

/** What is measured of each task, in the order of the CSV's columns. A share is from 0 to 1, and yes counts as 1. */
export const MEASURES = {
  firstScore: { label: 'First draft’s score, of 10', unit: 'number' },
  finalScore: { label: 'Final score, of 10', unit: 'number' },
  lift: { label: 'Lift', unit: 'number' },
  faithfulness: { label: 'Faithfulness, 1 to 5', unit: 'number' },
  relevance: { label: 'Relevance, 1 to 5', unit: 'number' },
  coverage: { label: 'Coverage, 1 to 5', unit: 'number' },
  briefKeptAll: { label: 'Brief kept every requirement', unit: 'share' },
  briefInventedNone: { label: 'Brief invented none', unit: 'share' },
  writtenByModel: { label: 'Report written by a model', unit: 'share' },
  supported: { label: 'Sentences supported or quoted', unit: 'share' },
  goldRecall: { label: 'Gold sources cited', unit: 'share' },
  goldPrecision: { label: 'Cited sources that are gold', unit: 'share' },
  answerInReport: { label: 'Answer in the report', unit: 'share' },
  answerInOpening: { label: `Answer in its first ${OPENING_WORDS} words`, unit: 'share' },
  yesNoRight: { label: 'Opens with the right yes or no', unit: 'share' },
  words: { label: 'Words', unit: 'count' },
  modelCalls: { label: 'Model calls', unit: 'number' },
  inputTokens: { label: 'Input tokens', unit: 'count' },
  outputTokens: { label: 'Output tokens', unit: 'count' },
  costUsd: { label: 'Cost', unit: 'dollars' },
  seconds: { label: 'Seconds', unit: 'number' },
  judgeCalls: { label: 'Judge’s calls', unit: 'number' },
  judgeTokens: { label: 'Judge’s tokens', unit: 'count' },
  judgeCostUsd: { label: 'Judge’s cost', unit: 'dollars' },
} as const

export type Measure = keyof typeof MEASURES
export type Unit = (typeof MEASURES)[Measure]['unit']

export const MEASURE_NAMES = Object.keys(MEASURES) as Measure[]
