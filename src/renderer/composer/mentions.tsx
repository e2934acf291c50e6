import { useCallback, useId, useState, type ComponentProps, type KeyboardEvent, type ReactElement } from 'react'
import type { LibraryFile } from '@shared/contract/library'
import { call } from '../bridge/client'
import { useLoaded } from '../bridge/hooks'
import { withWords } from '../find/matches'
import { Suggestions } from '../ui/combobox'

/** An @ that starts a word, and what has been typed from there to the caret. */
const MENTION = /(?<=^|[\s(])@(?! )([^@\n]{0,60})$/
const MOST_SUGGESTED = 30

interface Props extends Omit<ComponentProps<'textarea'>, 'value' | 'onChange'> {
  /** Whose files are offered. With neither, it is a plain text area. */
  folder: string | null
  projectId: string | null
  value: string
  onChange: (value: string) => void
}

/** A text area in which typing @ offers the folder's files, by name or title. */
export function TextWithMentions({ folder, projectId, value, onChange, onKeyDown, ...field }: Props): ReactElement {
  const listId = useId()
  /** The field and where its caret was after the last thing typed; null once the list is dismissed. */
  const [typing, setTyping] = useState<{ area: HTMLTextAreaElement; caret: number } | null>(null)
  const [active, setActive] = useState(0)
  const mention = typing && MENTION.exec(value.slice(0, typing.caret))
  const isListed = Boolean(mention)
  const files = useLoaded(
    useCallback(async () => (isListed ? filesOf(folder, projectId) : []), [isListed, folder, projectId]),
  )

  const usable = (mention && files.state === 'ready' ? files.value : []).filter(
    ({ state }) => state === 'read' || state === 'waiting',
  )
  const matches = withWords(usable, mention?.[1] ?? '', ({ name, title }) => `${name} ${title ?? ''}`)
    .slice(0, MOST_SUGGESTED)
    .map(({ name, title }) => ({ value: name, note: title ?? '' }))

  function choose(name: string): void {
    if (!typing || !mention) return
    // Changing the field itself leaves the caret after the name.
    typing.area.setRangeText(`@${name} `, mention.index, typing.caret, 'end')
    onChange(typing.area.value)
    setTyping(null)
  }

  function steer(event: KeyboardEvent<HTMLTextAreaElement>): void {
    const chosen = event.nativeEvent.isComposing ? undefined : matches[active]
    // A name that has been typed in full needs no choosing, so Enter sends the question.
    if (!chosen || mention?.[1]?.trim() === chosen.value) return onKeyDown?.(event)
    if (event.key === 'Enter' || event.key === 'Tab') choose(chosen.value)
    else if (event.key === 'ArrowDown') setActive((active + 1) % matches.length)
    else if (event.key === 'ArrowUp') setActive((active + matches.length - 1) % matches.length)
    else return
    event.preventDefault()
  }

  return (
    <Suggestions
      id={listId}
      matches={matches}
      active={active}
      isOpen={matches.length > 0}
      side="top"
      onChoose={choose}
      onClose={() => setTyping(null)}
    >
      <textarea
        {...field}
        value={value}
        aria-controls={matches.length > 0 ? listId : undefined}
        aria-activedescendant={matches.length > 0 ? `${listId}${active}` : undefined}
        onKeyDown={steer}
        onBlur={() => setTyping(null)}
        onChange={({ target: area }) => {
          onChange(area.value)
          setTyping({ area, caret: area.selectionStart })
          setActive(0)
        }}
      />
    </Suggestions>
  )
}

async function filesOf(folder: string | null, projectId: string | null): Promise<LibraryFile[]> {
  const inProject = projectId === null ? [] : (await call('getProjectContents', { projectId })).documents
  return [...inProject, ...(folder === null ? [] : await call('listFiles', { folder }))]
}
