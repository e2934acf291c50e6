import { memo, useEffect, useEffectEvent, useRef, useState, type CSSProperties, type ReactElement } from 'react'
import type { Output } from '@shared/contract/ipc'
import type { Box, Scan } from '@shared/document/snapshot'
import { messageOf } from '@shared/errors'
import { call } from '../../bridge/client'
import { Spinner } from '../../ui/progress'
import styles from './pages.module.css'

const MEASURED_SIZE = 100
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303f\uff00-\uffefー]$/u

/** Invisible words, each stretched over its picture, so that the page can be selected, copied and read aloud. */
const TextLayer = memo(function TextLayer({ words, aspect }: { words: Scan['words']; aspect: number }): ReactElement {
  const ruler = new OffscreenCanvas(1, 1).getContext('2d')
  if (ruler) ruler.font = `${MEASURED_SIZE}px sans-serif`
  return (
    <div className={styles.words}>
      {words.map(({ text, box }, index) => (
        <span key={index} style={styleOf(box, aspect, (ruler?.measureText(text).width ?? 0) / MEASURED_SIZE)}>
          {UNSPACED.test(text) ? text : `${text} `}
        </span>
      ))}
    </div>
  )
})

/** Lengths are shares of the page's width, so a zoom needs no new styles. */
function styleOf([left, top, width, share]: Box, aspect: number, ems: number): CSSProperties {
  const height = share * aspect
  const isVertical = ems > 1.5 && height > 1.5 * width
  const [along, across] = isVertical ? [height, width] : [width, height]
  const stretch = `scaleX(${along / (across * ems) || 1})`
  return {
    left: `${100 * (isVertical ? left + width : left)}%`,
    top: `${100 * top}%`,
    fontSize: `${100 * across}cqw`,
    transform: isVertical ? `rotate(90deg) ${stretch}` : stretch,
  }
}

/** A page that is only scrolled past, or a width that is only dragged through, is never drawn. */
const SETTLE_MS = 60
/** Pages are drawn one at a time, so the one being read goes before its neighbours. */
const NEIGHBOUR_MS = 200
const WIDTH_STEP = 200
const MAX_WIDTH = 4000
const MAX_PIXELS = 24_000_000
/** Small print is easier to read when it is drawn larger and scaled down. */
const LEAST_DENSITY = 1.5

interface PageProps {
  snapshotId: string
  password: string | null
  page: number
  width: number
  height: number
  isInFocus: boolean
  onFailure: (page: number, message: string) => void
}

/** One page's picture, under its words. The old picture stays, stretched, until a sharper one has come. */
export const Page = memo(function Page({
  snapshotId,
  password,
  page,
  width,
  height,
  isInFocus,
  onFailure,
}: PageProps): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null)
  const [drawn, setDrawn] = useState<Pick<Output<'renderPage'>, 'words'> | null>(null)
  const [failure, setFailure] = useState<string | null>(null)
  const sharp = Math.min(width * Math.max(devicePixelRatio, LEAST_DENSITY), Math.sqrt((MAX_PIXELS * width) / height))
  const pixels = Math.min(MAX_WIDTH, Math.ceil(sharp / WIDTH_STEP) * WIDTH_STEP)

  const fail = useEffectEvent((error: unknown) => {
    if (drawn !== null) return
    setFailure(messageOf(error))
    onFailure(page, messageOf(error))
  })

  const delay = useEffectEvent(() => (isInFocus ? SETTLE_MS : NEIGHBOUR_MS))

  useEffect(() => {
    let isWanted = true
    async function draw(): Promise<void> {
      const { image, mime, words } = await call('renderPage', { snapshotId, password, page, width: pixels })
      // The page's content security policy allows no address for a picture made here, so it goes on a canvas.
      const bitmap = await createImageBitmap(new Blob([image], { type: mime }))
      if (isWanted && canvas.current) {
        Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height })
        canvas.current.getContext('2d')?.drawImage(bitmap, 0, 0)
        setDrawn((before) => before ?? { words })
      }
      bitmap.close()
    }
    const timer = setTimeout(() => void draw().catch((error: unknown) => isWanted && fail(error)), delay())
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [snapshotId, password, page, pixels])

  return (
    <>
      <canvas ref={canvas} aria-hidden data-drawn={drawn !== null} />
      {drawn ? (
        <TextLayer words={drawn.words} aspect={Number((height / width).toFixed(2))} />
      ) : (
        <p className={styles.blank}>{failure === null ? <Spinner /> : `This page could not be drawn. ${failure}`}</p>
      )}
    </>
  )
})
