import type { ComponentType } from 'react'
import type { Standing } from '@shared/report/reading'
import type { Report, Sentence } from '@shared/report/schema'
import type { RunView } from '@shared/runs/view'
import type { Walk } from './review/walk'
import type { ExtraTab } from './toolbar'

export interface SummaryProps {
  sentences: Sentence[]
  onPick: (standing: Standing) => void
  onWalk: (among: Walk['among']) => void
}

interface Shown {
  runId: string
  view: RunView
  /** Null while a draft is shown. */
  report: Report | null
}

/** How a kind of run shows its report. */
export interface Presentation {
  /** For a screen reader. */
  name: string
  /** Of the tab that holds the finished text. */
  textTab: string
  /** The byline of a draft that lost. */
  earlierDraft: string
  hasCritic: boolean
  /** The user brought the text, so it keeps its own words, citation marks and references. */
  isUsersText: boolean
  Summary: ComponentType<SummaryProps>
  /** What it has beside its text and its sources. */
  tabs: (shown: Shown) => ExtraTab[]
}
