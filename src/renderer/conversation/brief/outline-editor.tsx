import { ArrowDown, ArrowUp, IndentDecrease, IndentIncrease, Plus, X } from 'lucide-react'
import { useRef, type KeyboardEvent, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import { LONGEST, MOST_HEADINGS, type Heading } from '@shared/research/shape'
import { Button, IconButton } from '../../ui/button'
import card from '../prompt-card.module.css'
import styles from './shape.module.css'

export const BLANK_HEADING: Heading = { level: 2, text: '', guidance: '' }

interface OutlineEditorProps {
  headings: Heading[]
  onChange: (headings: Heading[]) => void
}

export function OutlineEditor({ headings, onChange }: OutlineEditorProps): ReactElement {
  const list = useRef<HTMLOListElement>(null)
  const hasRoom = headings.length < MOST_HEADINGS

  function changeAndFocus(next: Heading[], index: number): void {
    flushSync(() => onChange(next))
    list.current?.children[index]?.querySelector('input')?.focus()
  }

  function add(index: number, level: Heading['level']): void {
    if (hasRoom) changeAndFocus(headings.toSpliced(index, 0, { ...BLANK_HEADING, level }), index)
  }

  function rowOf(heading: Heading, index: number): ReactElement {
    const { level, text, guidance } = heading
    const name = level === 1 ? 'title' : `heading ${index + Number(headings[0]?.level !== 1)}`
    const edit = (part: Partial<Heading>): void => onChange(headings.with(index, { ...heading, ...part }))
    const [up, down] = [moveHeading(headings, index, -1), moveHeading(headings, index, 1)]

    function move(moved: Heading[] | null): void {
      if (moved) changeAndFocus(moved, moved.indexOf(heading))
    }

    function onKeyDown(event: KeyboardEvent): void {
      if (event.key === 'Enter') add(index + 1, level === 3 ? 3 : 2)
      else if (event.altKey && event.key === 'ArrowUp') move(up)
      else if (event.altKey && event.key === 'ArrowDown') move(down)
      else return
      event.preventDefault()
    }

    return (
      <li key={index} data-level={level}>
        <input
          dir="auto"
          aria-label={`Text of ${name}`}
          placeholder={level === 1 ? 'Title' : 'Heading'}
          maxLength={LONGEST.heading}
          value={text}
          onChange={(event) => edit({ text: event.target.value })}
          onKeyDown={onKeyDown}
        />
        <textarea
          dir="auto"
          aria-label={`Guidance for ${name}`}
          placeholder="What belongs here"
          maxLength={LONGEST.guidance}
          value={guidance}
          onChange={(event) => edit({ guidance: event.target.value })}
        />
        <div>
          {level !== 1 && (
            <>
              <IconButton
                icon={level === 2 ? IndentIncrease : IndentDecrease}
                label={`Make ${name} a ${level === 2 ? 'sub-heading' : 'section'}`}
                disabled={level === 2 && (headings[index - 1]?.level ?? 1) === 1}
                onClick={() => edit({ level: level === 2 ? 3 : 2 })}
              />
              <IconButton
                icon={ArrowUp}
                label={`Move ${name} up`}
                shortcut="Alt+ArrowUp"
                disabled={!up}
                onClick={() => move(up)}
              />
              <IconButton
                icon={ArrowDown}
                label={`Move ${name} down`}
                shortcut="Alt+ArrowDown"
                disabled={!down}
                onClick={() => move(down)}
              />
            </>
          )}
          <IconButton
            icon={X}
            label={`Remove ${name}`}
            onClick={() => changeAndFocus(headings.toSpliced(index, 1), Math.max(0, index - 1))}
          />
        </div>
      </li>
    )
  }

  return (
    <>
      <ol ref={list} className={styles.outline} aria-label="Outline">
        {headings.map(rowOf)}
      </ol>
      {hasRoom && (
        <div className={card.add}>
          <Button variant="quiet" icon={Plus} onClick={() => add(headings.length, 2)}>
            Add a heading
          </Button>
        </div>
      )}
    </>
  )
}

/** Moves a section, with its parts, past its neighbour, or a part by one line. Null where it can go no further. */
export function moveHeading(headings: Heading[], index: number, step: 1 | -1): Heading[] | null {
  const level = headings[index]?.level ?? 1
  const endOf = (start: number): number => {
    const next = headings.findIndex((other, position) => position > start && other.level <= level)
    return next === -1 ? headings.length : next
  }
  const before = headings.findLastIndex((other, position) => position < index && other.level <= level)
  const [first, second] = step === 1 ? [index, endOf(index)] : [before, index]
  const [above, below] = [headings[first], headings[second]]
  if (!above || !below || above.level === 1) return null
  const end = endOf(second)
  return headings.toSpliced(first, end - first, ...headings.slice(second, end), ...headings.slice(first, second))
}
