import { useState, type ReactElement } from 'react'
import { modelNameOf } from '@shared/contract/model-words'
import type { ModelRef } from '@shared/contract/providers'
import { useAction } from '../bridge/hooks'
import { BuiltinRow } from '../models/builtin-row'
import { awaitDownload, useBuiltins } from '../models/builtins-store'
import { TestButton, TestResult, useModelTest } from '../models/model-test'
import { OwnFileButton } from '../models/own-file-button'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import { finishSetUp } from './finish-set-up'
import styles from './first-run.module.css'

export function BuiltinWay(): ReactElement {
  const { models, error: listingError } = useBuiltins()
  const [file, setFile] = useState<string | null>(null)
  const { attempt, error } = useAction()
  const recommended = models.find(({ isRecommended }) => isRecommended) ?? models[0]
  const own: ModelRef = { provider: 'builtin', model: file ?? '' }
  const test = useModelTest(own)
  const start = (model: string): void => attempt(() => finishSetUp({ models: [{ provider: 'builtin', model }] }))

  async function download(id: string): Promise<void> {
    await awaitDownload(id)
    await finishSetUp({})
  }

  return (
    <>
      {recommended && <BuiltinRow model={recommended} isPrimary={file === null} onDownload={download} onUse={start} />}
      <p className={styles.words}>
        It is downloaded once, from Hugging Face, and then runs inside Footnote: your questions and sources stay on this
        computer. You can work with Quotes only meanwhile.
      </p>
      <OwnFileButton onPick={setFile} />
      {file !== null && (
        <footer>
          <p className={styles.words}>{modelNameOf(own)}</p>
          <TestButton test={test} />
          <Button variant="primary" onClick={() => start(file)}>
            Use this file
          </Button>
        </footer>
      )}
      <TestResult test={test} />
      <ErrorNotice message={error ?? listingError} />
    </>
  )
}
