import { FolderOpen, Paperclip } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Thread } from '@shared/contract/threads'
import type { Action } from '../bridge/hooks'
import { Button, IconButton } from '../ui/button'
import { focusComposer } from './focus'
import { chooseFiles, chooseFolder } from './sources'

interface SourceButtonsProps {
  thread: Thread | null
  hasFolder: boolean
  attempt: Action['attempt']
}

/** A thread keeps the folder that it began with. */
export function SourceButtons({ thread, hasFolder, attempt }: SourceButtonsProps): ReactElement {
  const choose = (pick: typeof chooseFiles): void => attempt(() => pick(thread).finally(focusComposer))
  if (thread !== null) return <IconButton icon={Paperclip} label="Add files" onClick={() => choose(chooseFiles)} />
  return (
    <>
      <Button variant="quiet" icon={FolderOpen} onClick={() => choose(chooseFolder)}>
        {hasFolder ? 'Change folder' : 'Choose folder'}
      </Button>
      <Button variant="quiet" icon={Paperclip} onClick={() => choose(chooseFiles)}>
        Add files
      </Button>
    </>
  )
}
