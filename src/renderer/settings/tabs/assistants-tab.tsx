import { useState, type ReactElement } from 'react'
import type { OwnCommand } from '@shared/contract/desktop'
import { call } from '../../bridge/client'
import { useAction, useLoaded } from '../../bridge/hooks'
import { Button } from '../../ui/button'
import { Select, Switch } from '../../ui/field'
import { ErrorNotice } from '../../ui/notice'
import { Loading } from '../../ui/placeholder'
import { Segments } from '../../ui/segments'
import { AmountInput, Section } from '../fields'
import styles from './assistants-tab.module.css'

const usual = (footnote: OwnCommand): object => ({ mcpServers: { footnote } })

const ASSISTANTS = [
  {
    name: 'Claude Desktop',
    where: 'Add it to claude_desktop_config.json (Settings → Developer → Edit Config), and restart Claude.',
    configure: usual,
  },
  { name: 'Claude Code', where: 'Add it to .mcp.json in the folder where you start Claude Code.', configure: usual },
  { name: 'Cursor', where: 'Add it to .cursor/mcp.json in your home folder, or in a project.', configure: usual },
  {
    name: 'VS Code',
    where: 'Add it to .vscode/mcp.json, or to the file that “MCP: Open User Configuration” opens.',
    configure: (server: OwnCommand): object => ({ servers: { footnote: { type: 'stdio', ...server } } }),
  },
] as const

/** What the server may see: its option, with the value after `=` so that a name may start with a hyphen, and its label. */
type Choice = [option: string, label: string]

const ofFolder = (path: string): Choice => [`--folder=${path}`, path]

async function load(): Promise<{ own: OwnCommand; known: Choice[] }> {
  const [own, projects, folders] = await Promise.all([
    call('getOwnCommand', undefined),
    call('listProjects', undefined),
    call('listFolders', undefined),
  ])
  const ofProjects = projects.map(({ name }): Choice => [`--project=${name}`, `Project: ${name}`])
  return { own, known: [...ofProjects, ...folders.map(({ folder }) => ofFolder(folder))] }
}

export function AssistantsTab(): ReactElement {
  const loaded = useLoaded(load)
  const { attempt, error } = useAction()
  const [assistant, setAssistant] = useState<(typeof ASSISTANTS)[number]>(ASSISTANTS[0])
  const [picked, setPicked] = useState<Choice[]>([])
  const [chosen, setChosen] = useState<string | null>(null)
  const [hasWeb, setHasWeb] = useState(false)
  const [cost, setCost] = useState<number | null>(null)
  const [copied, setCopied] = useState<string | null>(null)
  if (loaded.state === 'loading') return <Loading label="Looking for your projects and folders" />
  if (loaded.state === 'failed') return <ErrorNotice message={loaded.message} />

  const { own, known } = loaded.value
  const choices = [...new Map([...known, ...picked])]
  const source = chosen ?? choices[0]?.[0]
  const terms = [...(hasWeb ? ['--web'] : []), ...(cost ? [`--max-cost=${cost}`] : [])]
  const text =
    source && JSON.stringify(assistant.configure({ ...own, args: [...own.args, 'mcp', source, ...terms] }), null, 2)

  async function pick(): Promise<void> {
    const path = await call('pickFolder', undefined)
    if (path === null) return
    setPicked([...picked, ofFolder(path)])
    setChosen(ofFolder(path)[0])
  }

  return (
    <>
      <Section
        title="Footnote in another assistant"
        lead="It can search, read and cite one project or folder, and have its answers checked. What it reads goes to its own model, even with Local only."
      >
        <div className={styles.row}>
          {source && <Select label="What it may read" isBare options={choices} value={source} onChange={setChosen} />}
          <Button onClick={() => attempt(pick)}>Choose a folder…</Button>
        </div>
      </Section>
      <Section
        title="The web"
        lead="For research that it starts."
        control={<Switch label="Let its research use the web" isOn={hasWeb} onChange={setHasWeb} />}
      />
      <Section
        title="Paid models"
        lead="The most that it may spend each time that it starts, in dollars. A key in your keychain is out of its reach: add the key’s variable under “env”."
        control={
          <AmountInput
            label="The most that the assistant may spend"
            placeholder="Not used"
            value={cost}
            onChange={setCost}
          />
        }
      />
      {text && (
        <Section title="Configuration" lead={assistant.where}>
          <div className={styles.row}>
            <Segments
              label="Assistant"
              options={ASSISTANTS.map(({ name }) => [name, name])}
              value={assistant.name}
              onChange={(value) => setAssistant(ASSISTANTS.find(({ name }) => name === value) ?? assistant)}
            />
            <Button onClick={() => attempt(() => call('copyText', { text }).then(() => setCopied(text)))}>
              {copied === text ? 'Copied' : 'Copy'}
            </Button>
          </div>
          <pre className={styles.configuration}>{text}</pre>
        </Section>
      )}
      <ErrorNotice message={error} />
    </>
  )
}
