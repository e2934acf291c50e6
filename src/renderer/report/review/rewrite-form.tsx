import { useEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react'
import { textOf } from '@shared/report/reading'
import type { Sentence } from '@shared/report/schema'
import { Button } from '../../ui/button'
import styles from './review-dock.module.css'

interface RewriteFormProps {
  sentence: Sentence
  busy: boolean
  onSave: (text: string) => void
  onCancel: () => void
}

export function RewriteForm({ sentence, busy, onSave, onCancel }: RewriteFormProps): ReactElement {
  const field = useRef<HTMLTextAreaElement>(null)
  const [text, setText] = useState(() => textOf(sentence))
  const save = (): void => (text === textOf(sentence) ? onCancel() : onSave(text))

  useEffect(() => {
    field.current?.focus({ preventScroll: true })
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length)
  }, [])

  function onKeyDown(event: KeyboardEvent): void {
    const isSaving = event.key === 'Enter' && event.target === field.current
    if (!isSaving && event.key !== 'Escape') return
    event.preventDefault()
    event.stopPropagation()
    if (isSaving) save()
    else onCancel()
  }

  return (
    <div className={styles.rewrite} onKeyDown={onKeyDown}>
      <textarea
        ref={field}
        aria-label="Your wording"
        dir="auto"
        readOnly={busy}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <footer>
        <Button variant="primary" onClick={save}>
          {busy ? 'Checking…' : 'Save and check'}
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
        <p>
          {sentence.citations.length > 0
            ? 'It keeps its citations, unless you name others as [3].'
            : 'Cite a passage by its number, as [3].'}
        </p>
      </footer>
    </div>
  )
}
