import { memo, type CSSProperties, type ReactElement } from 'react'
import type { Box, Scan } from '@shared/document/snapshot'
import styles from './pages.module.css'

const MEASURED_SIZE = 100
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303f\uff00-\uffefー]$/u

/** Invisible words, each stretched over its picture, so that the page can be selected, copied and read aloud. */
export const TextLayer = memo(function TextLayer({
  words,
  aspect,
}: {
  words: Scan['words']
  aspect: number
}): ReactElement {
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
