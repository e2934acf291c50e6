import { Plus } from 'lucide-react'
import { useEffect, useId, useRef, useState, type ReactElement } from 'react'
import { call } from '../../bridge/client'
import { useAction } from '../../bridge/hooks'
import { useLoaded } from '../../bridge/use-loaded'
import { Button } from '../../ui/button'
import { ErrorNotice } from '../../ui/notice'
import { Loading } from '../../ui/placeholder'
import { useDraft } from '../draft-store'
import type { SettingsForm } from '../form'
import { KeyringWarning } from '../keyring-warning'
import { Section } from '../section'
import { ServerCard } from '../server-card'
import styles from './tools-tab.module.css'

const EXAMPLE = `{
  "mcpServers": {
    "notes": { "command": "notes-server", "args": ["--read-only"] },
    "wiki": { "url": "https://wiki.example/mcp" }
  }
}`

const listServers = (): ReturnType<typeof call<'listMcpServers'>> => call('listMcpServers', undefined)

export function ToolsTab({ form: { view } }: { form: SettingsForm }): ReactElement {
  const [revision, setRevision] = useState(0)
  const [checking, setChecking] = useState<string[]>([])
  const [isAdding, setIsAdding] = useState(useDraft.getState().serverJson !== '')
  const loaded = useLoaded(listServers, revision)
  if (loaded.state === 'loading') return <Loading label="Loading your MCP servers" />
  if (loaded.state === 'failed') return <ErrorNotice message={loaded.message} />

  const servers = loaded.value
  const reload = (): void => setRevision((count) => count + 1)

  async function check(server: string): Promise<void> {
    setChecking((names) => [...names, server])
    // A failure to connect is part of the server's status. This rejects only if it has been removed meanwhile.
    await call('checkMcpServer', { server }).catch(() => undefined)
    setChecking((names) => names.filter((name) => name !== server))
    reload()
  }

  function closeForm(): void {
    setIsAdding(false)
    useDraft.setState({ serverJson: '' })
  }

  function onAdded(names: string[]): void {
    closeForm()
    reload()
    for (const name of names) void check(name)
  }

  const showsForm = isAdding || servers.length === 0
  return (
    <Section
      title="Your MCP servers"
      lead="A model can use their tools, and cite the results. Each call waits for your approval, unless you mark its tool to run unasked: mark only tools that change nothing. Changes here are saved at once."
      control={
        !showsForm && (
          <Button icon={Plus} onClick={() => setIsAdding(true)}>
            Add
          </Button>
        )
      }
    >
      {showsForm && <AddForm onAdded={onAdded} onCancel={servers.length > 0 ? closeForm : null} />}
      {servers.map((server) => (
        <ServerCard
          key={server.name}
          server={checking.includes(server.name) ? { ...server, status: 'starting', reason: null } : server}
          isLocalOnly={view.settings.localOnly}
          onCheck={() => void check(server.name)}
          onChange={reload}
        />
      ))}
      {!view.canEncryptKey && servers.some(({ hasSecrets }) => hasSecrets) && <KeyringWarning variable={null} />}
    </Section>
  )
}

interface AddFormProps {
  onAdded: (names: string[]) => void
  onCancel: (() => void) | null
}

function AddForm({ onAdded, onCancel }: AddFormProps): ReactElement {
  const json = useDraft(({ serverJson }) => serverJson)
  const { attempt, error, clearError } = useAction()
  const id = useId()
  const field = useRef<HTMLTextAreaElement>(null)
  const add = (): void => attempt(async () => onAdded(await call('addMcpServers', { json })))

  // The dialog's Save would otherwise close it, with what was pasted not yet added.
  useEffect(() => {
    const form = json.trim() === '' ? null : field.current?.form
    function addFirst(event: Event): void {
      event.preventDefault()
      event.stopPropagation()
      add()
    }
    form?.addEventListener('submit', addFirst)
    return () => form?.removeEventListener('submit', addFirst)
  })

  return (
    <div className={styles.add}>
      <label htmlFor={id}>Server JSON</label>
      <textarea
        ref={field}
        id={id}
        rows={6}
        autoFocus={onCancel !== null}
        spellCheck={false}
        placeholder={EXAMPLE}
        value={json}
        onChange={({ target }) => {
          useDraft.setState({ serverJson: target.value })
          clearError()
        }}
      />
      <ErrorNotice message={error} />
      <footer>
        <p>A command runs with your rights, so add only what you trust. The same name replaces a server.</p>
        {onCancel && <Button onClick={onCancel}>Discard</Button>}
        <Button onClick={add}>Add and connect</Button>
      </footer>
    </div>
  )
}
