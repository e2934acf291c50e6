import { Calculator, TriangleAlert } from 'lucide-react'
import { Fragment, type ReactElement, use } from 'react'
import type { Citation, Sentence, Span } from '@shared/report'
import { VERDICTS } from '@shared/report-reading'
import { Tooltip } from '../ui/tooltip'
import { CitationButton } from './citation-button'
import { CitedContext } from './report-context'
import styles from './sentences.module.css'
import { VerdictNote } from './verdict-note'

const TAGS = { plain: Fragment, strong: 'strong', emphasis: 'em', code: 'code' } as const

export function Sentences({ sentences }: { sentences: Sentence[] }): ReactElement[] {
  return sentences.map((sentence, index) => (
    <Fragment key={index}>
      {index > 0 && ' '}
      <SentenceView sentence={sentence} />
    </Fragment>
  ))
}

export function useCitations(numbers: number[]): Citation[] {
  const cited = use(CitedContext)
  return numbers.flatMap((number) => cited.find((citation) => citation.number === number) ?? [])
}

function SentenceView({ sentence }: { sentence: Sentence }): ReactElement {
  const citations = useCitations(sentence.citations)
  return (
    <>
      <JudgedWords sentence={sentence} />
      {citations.length > 0 && (
        <span className={styles.citations}>
          {citations.map((citation) => (
            <CitationButton key={citation.number} citation={citation} sentence={sentence} />
          ))}
        </span>
      )}
    </>
  )
}

function JudgedWords({ sentence }: { sentence: Sentence }): ReactElement {
  const words = sentence.spans.map(renderSpan)
  if (sentence.verdict === null) return <>{words}</>

  const { doubtful, label } = VERDICTS[sentence.verdict]
  const isRecomputed = !doubtful && Boolean(sentence.calculations?.length)
  // Any button of the sentence shows its verdict on focus, so only a sentence with none is a stop of its own.
  const hasButton = doubtful || isRecomputed || sentence.citations.length > 0
  return (
    <Tooltip content={<VerdictNote sentence={sentence} />} patient={!doubtful}>
      <span
        className={styles.sentence}
        data-verdict={sentence.verdict}
        data-doubtful={doubtful}
        tabIndex={hasButton ? undefined : 0}
      >
        <span>{words}</span>
        {(doubtful || isRecomputed) && (
          <button type="button">
            {doubtful ? <TriangleAlert /> : <Calculator />}
            {doubtful ? label : 'recomputed by code'}
          </button>
        )}
      </span>
    </Tooltip>
  )
}

function renderSpan({ style, text }: Span, index: number): ReactElement {
  const Tag = TAGS[style]
  return <Tag key={index}>{text}</Tag>
}
