import { Cpu, KeyRound, Quote, Server } from 'lucide-react'
import { Tabs } from 'radix-ui'
import type { ReactElement } from 'react'
import type { SettingsView } from '@shared/contract/settings'
import { useAction } from '../bridge/hooks'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import { BuiltinWay } from './builtin-way'
import { finishSetUp } from './finish-set-up'
import styles from './first-run.module.css'
import { ProviderWay } from './provider-way'

const WAYS = [
  { way: 'quotes', label: 'Quotes only', meaning: 'No set-up', icon: Quote },
  { way: 'builtin', label: 'Built-in model', meaning: 'One download', icon: Cpu },
  { way: 'server', label: 'Local server', meaning: 'Ollama and others', icon: Server },
  { way: 'hosted', label: 'Paste a key', meaning: 'A hosted model', icon: KeyRound },
]

export function FirstRun({ view }: { view: SettingsView }): ReactElement {
  return (
    <Tabs.Root className={styles.firstRun} defaultValue="quotes" asChild>
      <section aria-label="First run">
        <Tabs.List className={styles.ways} aria-label="Ways to start">
          {WAYS.map(({ way, label, meaning, icon: Icon }) => (
            <Tabs.Trigger key={way} value={way}>
              <Icon />
              <strong>{label}</strong>
              <span>{meaning}</span>
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {WAYS.map(({ way }) => (
          <Tabs.Content key={way} className={styles.way} value={way} tabIndex={undefined}>
            {way === 'quotes' && <QuotesWay />}
            {way === 'builtin' && <BuiltinWay />}
            {(way === 'server' || way === 'hosted') && <ProviderWay view={view} kind={way} />}
          </Tabs.Content>
        ))}
      </section>
    </Tabs.Root>
  )
}

function QuotesWay(): ReactElement {
  const { attempt, error } = useAction()
  return (
    <>
      <footer>
        <p className={styles.words}>
          Reports are the best passages, word for word and cited. With Web and Scholarly off, nothing leaves this
          computer.
        </p>
        <Button variant="primary" onClick={() => attempt(() => finishSetUp({}))}>
          Start with Quotes only
        </Button>
      </footer>
      <ErrorNotice message={error} />
    </>
  )
}
