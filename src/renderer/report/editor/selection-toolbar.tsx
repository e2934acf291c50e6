import { NodeSelection, type Selection } from '@tiptap/pm/state'
import { AtSign, Bold, Code, Italic, PenLine, NotebookPen } from 'lucide-react'
import { useEffect, useState, type KeyboardEvent, type ReactElement } from 'react'
import { describeShortcut } from '../../commands/shortcuts'
import { Button, IconButton } from '../../ui/button'
import { canCite } from './commands'
import styles from './editor.module.css'
import { Floating } from './floating'
import { useEditorState, useSession } from './session'

const STYLES = [
  { name: 'strong', label: 'Bold', icon: Bold, key: 'CmdOrCtrl+B' },
  { name: 'emphasis', label: 'Italic', icon: Italic, key: 'CmdOrCtrl+I' },
  { name: 'code', label: 'Code', icon: Code, key: 'CmdOrCtrl+E' },
]

interface SelectionToolbarProps {
  onCite: () => void
  onNote: () => void
  /** Null while another change is being asked for. */
  onAsk: (() => void) | null
}

/** What can be done with the selection, above it. */
export function SelectionToolbar({ onCite, onNote, onAsk }: SelectionToolbarProps): ReactElement | null {
  const { editor } = useSession()
  const selection = useEditorState(({ state }): Selection | null => (state.selection.empty ? null : state.selection))
  const isAttended = useIsAttended(editor.view.dom)
  const node = selection instanceof NodeSelection ? selection.node : null
  if (!selection || !isAttended || (node && !('tex' in node.attrs))) return null

  function goBack(event: KeyboardEvent): void {
    if (event.key !== 'Escape' && !(event.key === 'Enter' && event.target instanceof HTMLInputElement)) return
    event.preventDefault()
    event.stopPropagation()
    editor.view.focus()
  }

  function setTex(tex: string): void {
    const { tr, selection: now } = editor.state
    tr.setNodeMarkup(now.from, null, { tex })
    editor.view.dispatch(tr.setSelection(NodeSelection.create(tr.doc, now.from)))
  }

  return (
    <Floating
      from={selection.from}
      to={selection.to}
      side="top"
      hideWhenDetached
      className={styles.selectionTools}
      role="toolbar"
      aria-label="Selection"
      data-tools
      onKeyDown={goBack}
      onMouseDown={(event) => event.target instanceof HTMLInputElement || event.preventDefault()}
    >
      {node ? (
        <input
          aria-label="TeX"
          spellCheck={false}
          value={node.attrs['tex']}
          onChange={({ target }) => setTex(target.value)}
        />
      ) : (
        <>
          {STYLES.map(({ key, ...style }) => (
            <StyleButton key={style.name} {...style} shortcut={describeShortcut(key)} />
          ))}
          {canCite(editor.state) && <IconButton icon={AtSign} label="Cite a source" onClick={onCite} />}
          <IconButton icon={NotebookPen} label="Save as a note" onClick={onNote} />
          {onAsk && (
            <Button variant="quiet" icon={PenLine} onClick={onAsk}>
              Ask for a change
            </Button>
          )}
        </>
      )}
    </Floating>
  )
}

function StyleButton({ name, ...button }: Omit<(typeof STYLES)[number], 'key'> & { shortcut: string }): ReactElement {
  const { editor } = useSession()
  const isOn = useEditorState(() => editor.isActive(name))
  return <IconButton {...button} aria-pressed={isOn} onClick={() => editor.commands.toggleMark(name)} />
}

/** Whether the focus is in the text or its tools, and the pointer has finished selecting. */
function useIsAttended(text: HTMLElement): boolean {
  const [hasFocus, setHasFocus] = useState(true)
  const [isSelecting, setIsSelecting] = useState(false)
  useEffect(() => {
    const listening = new AbortController()
    const isOurs = (target: EventTarget | null): boolean =>
      target === text || (target instanceof Element && target.closest('[data-tools]') !== null)
    document.addEventListener('focusin', ({ target }) => setHasFocus(isOurs(target)), listening)
    document.addEventListener('focusout', ({ relatedTarget }) => setHasFocus(isOurs(relatedTarget)), listening)
    text.addEventListener('pointerdown', () => setIsSelecting(true), listening)
    for (const type of ['pointerup', 'pointercancel'])
      window.addEventListener(type, () => setIsSelecting(false), listening)
    return () => listening.abort()
  }, [text])
  return hasFocus && !isSelecting
}
