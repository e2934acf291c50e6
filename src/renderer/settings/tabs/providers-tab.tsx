import { Ban, Check, ChevronRight, CircleDashed, CircleHelp, Trash2, type LucideIcon } from 'lucide-react'
import { Accordion } from 'radix-ui'
import type { ReactElement } from 'react'
import { isNamedServer, modelNameOf, STANDINGS } from '@shared/contract/model-words'
import type { ProviderId } from '@shared/contract/providers'
import { BuiltinList } from '../../models/builtin-list'
import { providersOf } from '../../models/provider'
import { Destination, ProviderFields } from '../../models/provider-fields'
import { Button } from '../../ui/button'
import { reveal } from '../../ui/hooks'
import { Notice } from '../../ui/notice'
import { withEntry, type SettingsForm } from '../form'
import styles from './providers-tab.module.css'

const ICONS: Record<keyof typeof STANDINGS, LucideIcon> = {
  ready: Check,
  untested: CircleHelp,
  unset: CircleDashed,
  blocked: Ban,
}

export function ProvidersTab({ form }: { form: SettingsForm }): ReactElement {
  return (
    <Accordion.Root className={styles.providers} type="single" collapsible>
      {providersOf(form).map((status) => {
        const standing = status.state
        const Icon = ICONS[standing]
        // The rest of the detail says to go to Settings.
        const [gist] = status.detail.split(/\.(?: |$)/)
        return (
          <Accordion.Item key={status.id} value={status.id}>
            <Accordion.Trigger className={styles.provider}>
              <ChevronRight />
              <strong>{status.label}</strong>
              <span>{gist}</span>
              <span data-provider-state={standing}>
                {STANDINGS[standing]}
                <Icon />
              </span>
            </Accordion.Trigger>
            <Accordion.Content>
              <div ref={reveal} className={styles.fields}>
                {status.kind === 'builtin' ? <Builtins form={form} /> : <ProviderFields form={form} status={status} />}
                <Destination form={form} status={status} />
                {isNamedServer(status.id) && status.id in form.settings.addresses && (
                  <div>
                    <Button icon={Trash2} onClick={() => removeServer(form, status.id)}>
                      Remove this server and its models
                    </Button>
                  </div>
                )}
              </div>
            </Accordion.Content>
          </Accordion.Item>
        )
      })}
    </Accordion.Root>
  )
}

function removeServer({ settings, change, changeKey }: SettingsForm, id: ProviderId): void {
  changeKey(id, undefined)
  change({
    addresses: withEntry(settings.addresses, id, undefined),
    models: settings.models.filter(({ provider }) => provider !== id),
    readerModel: settings.readerModel?.provider === id ? null : settings.readerModel,
  })
}

function Builtins({ form: { settings, change } }: { form: SettingsForm }): ReactElement {
  const [first] = settings.models

  function putFirst(model: string): void {
    const others = settings.models.filter((other) => other.provider !== 'builtin' || other.model !== model)
    change({ models: [{ provider: 'builtin', model }, ...others] })
  }

  return (
    <>
      <BuiltinList onUse={putFirst} />
      {first?.provider === 'builtin' && <Notice tone="success">{modelNameOf(first)} is the first choice.</Notice>}
    </>
  )
}
