import { TriangleAlert } from 'lucide-react'
import { Fragment, type ReactElement, use } from 'react'
import type { Citation, Sentence, Span } from '@shared/report'
import { VERDICTS } from '@shared/report-reading'
import { Tooltip } from '../ui/tooltip'
import { CitationButton } from './citation-button'
import styles from './prose.module.css'
import { ReportContext } from './report-context'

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
  const { citations } = use(ReportContext)
  return numbers.flatMap((number) => citations[number - 1] ?? [])
}

function SentenceView({ sentence }: { sentence: Sentence }): ReactElement {
  const citations = useCitations(sentence.citations)
  const verdict = sentence.verdict && VERDICTS[sentence.verdict]
  const words = sentence.spans.map(renderSpan)

  return (
    <>
      {verdict?.doubtful ? (
        <Tooltip content={sentence.reason ?? verdict.meaning}>
          <span className={styles.doubtful} data-verdict={sentence.verdict}>
            <span>{words}</span>
            <button type="button">
              <TriangleAlert />
              {verdict.label}
            </button>
          </span>
        </Tooltip>
      ) : (
        words
      )}
      {citations.length > 0 && (
        <span className={styles.citations}>
          {citations.map((citation) => (
            <CitationButton key={citation.number} citation={citation} />
          ))}
        </span>
      )}
    </>
  )
}

function renderSpan({ style, text }: Span, index: number): ReactElement {
  const Tag = TAGS[style]
  return <Tag key={index}>{text}</Tag>
}
