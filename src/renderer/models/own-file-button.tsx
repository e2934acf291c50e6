import { FolderOpen } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import styles from './models.module.css'

export function OwnFileButton({ onPick }: { onPick: (path: string) => void }): ReactElement {
  const { attempt, error } = useAction()

  async function pick(): Promise<void> {
    const path = await call('pickModelFile', undefined)
    if (path !== null) onPick(path)
  }

  return (
    <>
      <div className={styles.flush}>
        <Button variant="quiet" icon={FolderOpen} onClick={() => attempt(pick)}>
          Use your own GGUF file
        </Button>
      </div>
      <ErrorNotice message={error} />
    </>
  )
}
