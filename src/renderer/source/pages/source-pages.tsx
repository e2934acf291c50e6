import { LockKeyhole } from 'lucide-react'
import { useCallback, useEffect, useEffectEvent, useMemo, useState, type FormEvent, type ReactElement } from 'react'
import type { Output } from '@shared/contract/ipc'
import type { Annotation, Snapshot, TextRange } from '@shared/document/snapshot'
import { UserError } from '@shared/errors'
import { call } from '../../bridge/client'
import { useAction, useLoaded } from '../../bridge/hooks'
import { Button } from '../../ui/button'
import { Field } from '../../ui/field'
import { ErrorNotice, Notice } from '../../ui/notice'
import { Loading } from '../../ui/placeholder'
import type { Destination } from '../source-rows'
import type { Excerpt } from '../source-store'
import type { Anchor, Size } from './layout'
import { PageScroller, type Marks } from './page-scroller'
import { usePages } from './pages-store'
import styles from './pages.module.css'

interface SourcePagesProps {
  snapshot: Snapshot
  excerpt: Excerpt
  /** Shown in place of either. */
  destination: Destination | undefined
  annotations: Annotation[]
  /** Told the offset that the reader has scrolled to. */
  onRead: (offset: number) => void
  /** The current match of a search, which is shown in place of the excerpt. */
  match: TextRange | undefined
  visit: number
  onFailure: (message: string) => void
}

/** The saved file itself, with the passage highlighted on its page. */
export function SourcePages(props: SourcePagesProps): ReactElement {
  const { snapshotId } = props.excerpt
  const password = usePages(({ passwords }) => passwords[snapshotId] ?? null)
  return <Opened key={password} {...props} password={password} />
}

function Opened(props: SourcePagesProps & { password: string | null }): ReactElement {
  const { password, excerpt, onFailure } = props
  const { snapshotId } = excerpt
  const sizes = useLoaded(useCallback(() => call('getPageSizes', { snapshotId, password }), [snapshotId, password]))
  useFailure(sizes.state === 'failed' ? sizes.message : null, onFailure)

  if (sizes.state !== 'ready') return <Loading label="Opening the pages" />
  return sizes.value === null ? <PasswordForm snapshotId={snapshotId} /> : <Located {...props} sizes={sizes.value} />
}

function Located(props: SourcePagesProps & { password: string | null; sizes: Size[] }): ReactElement {
  const { password, sizes, match, visit, onFailure, snapshot, destination, annotations, onRead } = props
  const { snapshotId, start, end, page: citedPage, region } = props.excerpt

  const locate = useCallback(async (): Promise<Marks & { isLost: boolean }> => {
    const placesOf = async (range: TextRange | undefined): Promise<Output<'locateQuote'>> =>
      range && range.start < range.end ? call('locateQuote', { snapshotId, password, ...range }) : []
    const cited = region ? Promise.resolve([{ page: citedPage ?? 1, boxes: [region] }]) : placesOf({ start, end })
    const [quote, found] = await Promise.all([cited, placesOf(match)])
    const places = (match ? found : quote).filter(({ boxes }) => boxes.length > 0)
    const isLost = places.length === 0 && (match !== undefined || start < end)
    return { quote, found, isLost, isRegion: !!region, page: places[0]?.page ?? citedPage ?? 1, places }
  }, [snapshotId, password, start, end, citedPage, region, match])
  const marks = useLoaded(locate, visit)
  useFailure(marks.state === 'failed' ? marks.message : null, onFailure)

  // One broken page elsewhere in the file does not cost the reader the others.
  const onPageFailure = useCallback(
    (page: number, message: string) => {
      if (page === (citedPage ?? 1)) onFailure(message)
    },
    [citedPage, onFailure],
  )

  const headings = useMemo(() => {
    const boxes = new Map(snapshot.blocks.map((block) => [block.start, block.box]))
    return snapshot.outline.map((one) => ({
      start: one.start,
      page: one.page ?? 1,
      top: boxes.get(one.start)?.[1] ?? 0,
    }))
  }, [snapshot])
  const place = useMemo(() => {
    if (!destination) return undefined
    const { page, boxes = [] } = destination
    const top = snapshot.blocks.find((block) => block.end > destination.start)?.box?.[1] ?? 0
    return { page: page ?? 1, top: boxes.length > 0 ? 0 : top, lines: boxes }
  }, [snapshot, destination])
  const onScroll = ({ index, y }: Anchor): void =>
    onRead(headings.findLast(({ page, top }) => page - 1 + top <= index + y)?.start ?? 0)

  if (marks.state !== 'ready') return <Loading label="Opening the pages" />
  return (
    <>
      {marks.value.isLost && (
        <div className={styles.notice}>
          <Notice tone="info">These words could not be placed on the page. The text view marks them.</Notice>
        </div>
      )}
      <PageScroller
        snapshotId={snapshotId}
        password={password}
        sizes={sizes}
        marks={marks.value}
        destination={place}
        annotations={annotations}
        onScroll={onScroll}
        onFailure={onPageFailure}
      />
    </>
  )
}

function useFailure(message: string | null, onFailure: (message: string) => void): void {
  const report = useEffectEvent(onFailure)
  useEffect(() => {
    if (message !== null) report(message)
  }, [message])
}

function PasswordForm({ snapshotId }: { snapshotId: string }): ReactElement {
  const [password, setPassword] = useState('')
  const { attempt, error } = useAction()

  function submit(event: FormEvent): void {
    event.preventDefault()
    attempt(async () => {
      if (password === '') throw new UserError('Type the password first.')
      if ((await call('getPageSizes', { snapshotId, password })) === null)
        throw new UserError('That is not the password.')
      usePages.setState(({ passwords }) => ({ passwords: { ...passwords, [snapshotId]: password } }))
    })
  }

  return (
    <form className={styles.password} onSubmit={submit}>
      <h3>
        <LockKeyhole />
        This PDF’s pages are locked
      </h3>
      <Field
        label="Password"
        type="password"
        maxLength={1000}
        hint="It is forgotten when you close Footnote."
        value={password}
        onChange={setPassword}
      />
      <ErrorNotice message={error} />
      <div>
        <Button type="submit" variant="primary">
          Show the pages
        </Button>
        <Button onClick={() => usePages.setState({ prefersText: true })}>Read the text instead</Button>
      </div>
    </form>
  )
}
