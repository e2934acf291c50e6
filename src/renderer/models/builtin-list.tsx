import { Download, FolderOpen, Pause, Play, Trash2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeBuiltin } from '@shared/contract/model-words'
import type { BuiltinModel } from '@shared/contract/providers'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Button, IconButton } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import { ProgressBar } from '../ui/progress'
import { pauseDownload, removeBuiltin, startDownload, useBuiltins } from './builtins-store'
import styles from './models.module.css'

/** `onUse` gets a downloaded model's id, or the path of the user's own file. */
export function BuiltinList({ onUse }: { onUse: (model: string) => void }): ReactElement {
  const { models, error } = useBuiltins()
  return (
    <>
      {models.map((model) => (
        <BuiltinRow key={model.id} model={model} onUse={onUse} />
      ))}
      <ErrorNotice message={error} />
      <OwnFileButton onPick={onUse} />
    </>
  )
}

interface BuiltinRowProps {
  model: BuiltinModel
  /** Its download is the main thing to do on the screen. */
  isPrimary?: boolean
  onDownload?: (id: string) => Promise<void>
  /** Offered once the model is ready. */
  onUse?: (id: string) => void
}

export function BuiltinRow({ model, isPrimary, onDownload = startDownload, onUse }: BuiltinRowProps): ReactElement {
  const { id, label, state, problem } = model
  const { attempt, error } = useAction()
  const variant = isPrimary ? 'primary' : 'secondary'
  const download = (): void => attempt(() => onDownload(id))

  return (
    <section className={styles.builtin} aria-label={label}>
      <div className={styles.builtinLine}>
        <div>
          <strong>{label}</strong>
          <p className={styles.note}>{describeBuiltin(model)}</p>
        </div>
        {state === 'absent' && (
          <Button variant={variant} icon={Download} onClick={download}>
            {problem === null ? 'Download' : 'Try again'}
          </Button>
        )}
        {state === 'downloading' && (
          <Button icon={Pause} onClick={() => attempt(() => pauseDownload(id))}>
            Pause
          </Button>
        )}
        {state === 'paused' && (
          <Button variant={variant} icon={Play} onClick={download}>
            Resume download
          </Button>
        )}
        {state === 'ready' && onUse && (
          <Button variant={variant} onClick={() => onUse(id)}>
            Use this model
          </Button>
        )}
        {(state === 'paused' || state === 'ready' || problem !== null) && (
          <IconButton icon={Trash2} label={`Delete ${label}`} onClick={() => attempt(() => removeBuiltin(id))} />
        )}
      </div>
      {(state === 'downloading' || state === 'paused') && (
        <ProgressBar label="Download" isPaused={state === 'paused'} done={model.receivedBytes} total={model.bytes} />
      )}
      <ErrorNotice message={error ?? (state === 'downloading' ? null : problem)} />
    </section>
  )
}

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
