import { useCallback, useState, type ReactElement } from 'react'
import { keyOf } from '@shared/contract/document-sources'
import type { Project } from '@shared/contract/projects'
import { sourceOfCollection, type ZoteroSource } from '@shared/contract/zotero'
import { UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { call } from '../bridge/client'
import { useAction, useLoaded } from '../bridge/hooks'
import { Button } from '../ui/button'
import { Dialog, DialogForm } from '../ui/dialog'
import { Notice } from '../ui/notice'
import { Loading } from '../ui/placeholder'
import { showProjectDialog } from './projects-store'
import styles from './zotero-dialog.module.css'

const CHOOSE = 'Choose the data folder…'

const close = (): void => showProjectDialog(null)

interface Row {
  source: ZoteroSource
  name: string
  depth: number
  itemCount: number
  isTicked: boolean
  /** It is in the project already, or comes with a ticked parent. */
  isFixed: boolean
}

export function ZoteroDialog({ project: { projectId, sources } }: { project: Project }): ReactElement {
  const [folder, setFolder] = useState(sources.findLast((source) => source.kind === 'zotero')?.path ?? null)
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set())
  const listed = useLoaded(useCallback(() => call('listZoteroCollections', { folder }), [folder]))
  const { attempt, error } = useAction()

  const rows: Row[] = []
  if (listed.state === 'ready') {
    for (const collection of listed.value.collections) {
      const { names, itemCount } = collection
      const [source, depth] = [sourceOfCollection(listed.value.folder, collection), names.length - 1]
      const isFixed =
        (rows.findLast((row) => row.depth < depth)?.isTicked ?? false) ||
        sources.some((own) => keyOf(own) === keyOf(source))
      const isTicked = isFixed || ticked.has(keyOf(source))
      rows.push({ source, name: names.at(-1) ?? '', depth, itemCount, isTicked, isFixed })
    }
  }

  async function add(): Promise<void> {
    const chosen = rows.flatMap(({ source, isTicked, isFixed }) => (isTicked && !isFixed ? source : []))
    if (chosen.length === 0) throw new UserError('Tick a library or a collection to add.')
    await call('addProjectZotero', { projectId, sources: chosen })
    close()
  }

  const isMissing = listed.state === 'failed'
  const choose = (): void => attempt(async () => setFolder((await call('pickFolder', undefined)) ?? folder))
  return (
    <Dialog title="Add from Zotero" size="medium" onClose={close}>
      <DialogForm
        submitLabel={isMissing ? CHOOSE : 'Add'}
        aside={!isMissing && <Button onClick={choose}>{CHOOSE}</Button>}
        error={error}
        onSubmit={isMissing ? choose : () => attempt(add)}
      >
        {listed.state === 'loading' && <Loading label="Reading Zotero’s collections" />}
        {listed.state === 'failed' && <Notice tone="warning">{listed.message}</Notice>}
        {listed.state === 'ready' && (
          <div className={styles.choice}>
            <p>Footnote reads what you tick, and follows its changes. It never writes to {listed.value.folder}.</p>
            <div role="group" aria-label="Libraries and collections">
              {rows.map(({ source, name, depth, itemCount, isTicked, isFixed }) => (
                <label key={source.scope} data-library={depth === 0} style={{ paddingLeft: 10 + depth * 20 }}>
                  <input
                    type="checkbox"
                    checked={isTicked}
                    disabled={isFixed}
                    onChange={() => setTicked(ticked.symmetricDifference(new Set([keyOf(source)])))}
                  />
                  <span dir="auto">{name}</span>
                  <small>{countOf(itemCount, 'item')}</small>
                </label>
              ))}
            </div>
          </div>
        )}
      </DialogForm>
    </Dialog>
  )
}
