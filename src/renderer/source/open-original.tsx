import { ExternalLink } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'

export function OpenOriginal({ url }: { url: string }): ReactElement {
  const { attempt, error } = useAction()
  return (
    <>
      <Button icon={ExternalLink} title={url} onClick={() => attempt(() => call('openLink', { url }))}>
        Open original
      </Button>
      <ErrorNotice message={error} />
    </>
  )
}
