import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from 'react'
import styles from './app.module.css'
import { useLayout } from './layout-store'

const KEY_STEP = 16
const SIDES = {
  left: { label: 'Resize the sidebar', least: 200, most: 440, outwards: 1 },
  right: { label: 'Resize the source', least: 320, most: 1200, outwards: -1 },
}

/** A side pane, whose inner edge can be dragged or moved with the arrow keys. A double click or Enter resets it. */
export function Pane({ side, children }: { side: keyof typeof SIDES; children: ReactNode }): ReactElement {
  const { label, least, most, outwards } = SIDES[side]
  const wanted = useLayout((layout) => layout[side])
  const pane = useRef<HTMLDivElement>(null)
  // Less than is wanted where the window is narrow.
  const [width, setWidth] = useState(wanted ?? least)
  useEffect(() => {
    const observer = new ResizeObserver(() => setWidth(pane.current?.offsetWidth || least))
    if (pane.current) observer.observe(pane.current)
    return () => observer.disconnect()
  }, [least])

  function resize(to: number | null): void {
    useLayout.setState({ [side]: to === null ? null : Math.round(Math.min(most, Math.max(least, to))) })
  }

  function drag({ currentTarget, pointerId, clientX }: PointerEvent): void {
    const box = pane.current?.getBoundingClientRect()
    if (box && currentTarget.hasPointerCapture(pointerId)) resize(outwards * (clientX - box[side]))
  }

  function move(event: KeyboardEvent): void {
    const now = pane.current?.offsetWidth ?? width
    const step = outwards * KEY_STEP
    const to = { ArrowRight: now + step, ArrowLeft: now - step, Home: least, End: most, Enter: null }[event.key]
    if (to === undefined) return
    event.preventDefault()
    resize(to)
  }

  const handle = (
    <div
      className={styles.handle}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuemin={least}
      aria-valuemax={most}
      aria-valuenow={width}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onDoubleClick={() => resize(null)}
      onKeyDown={move}
    />
  )
  return (
    <div ref={pane} className={styles[side]} style={{ width: wanted ?? undefined }} data-pane={side} tabIndex={-1}>
      {side === 'right' && handle}
      {children}
      {side === 'left' && handle}
    </div>
  )
}
