import { Check, EyeOff, FileText, FolderOpen, TriangleAlert } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { describeState, FINDINGS, findingSchema, nameOf, type AuditedReference } from '@shared/audit/schema'
import { baseNameOf, countOf } from '@shared/format/words'
import { isFile, referencesOf } from '@shared/report/reading'
import type { Report } from '@shared/report/schema'
import type { RunView } from '@shared/runs/view'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { sendFollowUp } from '../composer/send'
import { useThreads } from '../threads/threads-store'
import { Button, LinkButton } from '../ui/button'
import { Menu } from '../ui/menu'
import { ErrorNotice } from '../ui/notice'
import styles from './reference-list.module.css'

interface ReferenceListProps {
  runId: string
  view: RunView
  report: Report
  onWalk: (reference: number) => void
}

const ICONS = { fault: TriangleAlert, unread: EyeOff, read: Check }

/** Every work that the text cites, those that need a look first. */
export function ReferenceList({ runId, view, report, onWalk }: ReferenceListProps): ReactElement {
  const threadId = useThreads(({ openThreadId }) => openThreadId)
  const [chosen, setChosen] = useState<Record<string, string>>({})
  const { attempt, error } = useAction()

  async function checkAgain(): Promise<void> {
    const { task, depth, reach } = view
    if (threadId === null || task.kind !== 'audit') return
    await sendFollowUp(threadId, () => ({
      question: `Check again with ${[...new Set(Object.values(chosen).map(baseNameOf))].join(', ')}`,
      task: { ...task, recheck: { runId, files: { ...task.recheck?.files, ...chosen } } },
      depth,
      reach: { ...reach, documents: true },
    }))
    setChosen({})
  }

  const references = referencesOf(report)
    .map((reference, place) => ({ ...reference, place }))
    .toSorted((a, b) => rankOf(a) - rankOf(b))
  return (
    <>
      <ul className={styles.list} aria-label="References">
        {references.map((reference) => {
          const { place, label, entry, title, source, reason, claims } = reference
          const tone = toneOf(reference)
          const Icon = ICONS[tone]
          const name = entry ?? title ?? label
          return (
            <li key={place}>
              <span className={styles.state} data-tone={tone}>
                <Icon />
                <span>{describeState(reference)}</span>
              </span>
              <div>
                <p className={styles.name} dir="auto">
                  {label.startsWith('[') && name !== label && <b>{label} </b>}
                  {name}
                </p>
                {source !== null && !name.includes(source) && <p>{source}</p>}
                {reason !== null && <p className={styles.reason}>{reason}</p>}
                {claims > 0 && (reference.state === 'unread' || (source !== null && isFile(source))) && (
                  <FileChoice
                    reference={reference}
                    file={chosen[nameOf(reference)]}
                    onChoose={(file) => setChosen({ ...chosen, [nameOf(reference)]: file })}
                  />
                )}
              </div>
              {claims === 0 ? (
                <span className={styles.unused}>no sentence</span>
              ) : (
                <LinkButton aria-label={`${countOf(claims, 'sentence')} citing ${label}`} onClick={() => onWalk(place)}>
                  {countOf(claims, 'sentence')}
                </LinkButton>
              )}
            </li>
          )
        })}
      </ul>
      {Object.keys(chosen).length > 0 && (
        <footer className={styles.again}>
          <ErrorNotice message={error} />
          <Button variant="primary" onClick={() => attempt(checkAgain)}>
            Check again
          </Button>
        </footer>
      )}
    </>
  )
}

interface FileChoiceProps {
  reference: AuditedReference
  file: string | undefined
  onChoose: (file: string) => void
}

/** For a reference that matched no file, or the wrong one. */
function FileChoice({ reference: { candidates = [], state }, file, onChoose }: FileChoiceProps): ReactElement {
  const browse = (): void => void call('pickFiles', undefined).then(([path]) => path && onChoose(path))
  const likely = candidates.map((path) => ({
    label: baseNameOf(path),
    note: path.split(/[/\\]/).at(-2),
    icon: FileText,
    run: () => onChoose(path),
  }))
  return (
    <Menu groups={[likely, [{ label: 'Browse…', icon: FolderOpen, run: browse }]]}>
      <LinkButton>
        {file ? `Chosen: ${baseNameOf(file)}` : state === 'unread' ? 'Choose its file…' : 'Choose another file…'}
      </LinkButton>
    </Menu>
  )
}

function toneOf({ findings, state }: AuditedReference): keyof typeof ICONS {
  if (findings.some((finding) => FINDINGS[finding].isFault)) return 'fault'
  return state === 'read' ? 'read' : 'unread'
}

function rankOf({ findings: [gravest], state }: AuditedReference): number {
  const { options } = findingSchema
  return gravest ? options.indexOf(gravest) : options.length + Number(state === 'read')
}
