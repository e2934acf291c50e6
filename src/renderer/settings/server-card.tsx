import { CircleAlert, CircleCheck, CircleDashed, RefreshCw, ShieldBan, Trash2 } from 'lucide-react'
import type { ComponentType, ReactElement } from 'react'
import { describeTools, type McpServer, type McpTool, type ToolUsage } from '@shared/contract/mcp'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { Button, IconButton } from '../ui/button'
import { Disclosure } from '../ui/disclosure'
import { ErrorNotice, Notice } from '../ui/notice'
import { Spinner } from '../ui/spinner'
import { Switch } from '../ui/switch'
import settings from './settings.module.css'
import styles from './tabs/tools-tab.module.css'

const STATUSES: Record<McpServer['status'], { label: string; Icon: ComponentType }> = {
  idle: { label: 'Starts when needed', Icon: CircleDashed },
  starting: { label: 'Connecting', Icon: Spinner },
  ready: { label: 'Connected', Icon: CircleCheck },
  failed: { label: 'Failed', Icon: CircleAlert },
  blocked: { label: 'Blocked', Icon: ShieldBan },
}

interface ServerCardProps {
  server: McpServer
  isLocalOnly: boolean
  onCheck: () => void
  onChange: () => void
}

export function ServerCard({ server, isLocalOnly, onCheck, onChange }: ServerCardProps): ReactElement {
  const { name, target, status, reason, tools } = server
  const { label, Icon } = STATUSES[status]
  const { attempt, error } = useAction()
  const change = (work: () => Promise<unknown>): void => attempt(() => work().finally(onChange))
  const setUse = (tool: string, use: ToolUsage): void => change(() => call('setMcpTool', { server: name, tool, use }))

  return (
    <section className={`${settings.frame} ${styles.server}`} aria-label={name}>
      <header>
        <h4>{name}</h4>
        <span role="status" data-status={status}>
          <Icon />
          {label}
        </span>
        {status === 'failed' ? (
          <Button variant="quiet" icon={RefreshCw} onClick={onCheck}>
            Retry
          </Button>
        ) : (
          <IconButton icon={RefreshCw} label={`Check ${name}`} disabled={status === 'blocked'} onClick={onCheck} />
        )}
        <IconButton
          icon={Trash2}
          label={`Remove ${name}`}
          onClick={() => change(() => call('removeMcpServer', { server: name }))}
        />
      </header>
      <code title={target}>{target}</code>
      {reason !== null && <Notice tone={status === 'failed' ? 'error' : 'warning'}>{reason}</Notice>}
      {isLocalOnly && server.isProgram && (
        <label className={styles.mark}>
          <input
            type="checkbox"
            checked={server.staysLocal}
            onChange={() => change(() => call('setMcpServerLocal', { server: name, staysLocal: !server.staysLocal }))}
          />
          This program stays on this computer. Footnote cannot check that.
        </label>
      )}
      <ErrorNotice message={error} />
      {tools.length > 0 && (
        <Disclosure summary={describeTools(tools)}>
          <ul className={styles.tools}>
            {tools.map((tool) => (
              <ToolRow key={tool.name} tool={tool} onChange={(use) => setUse(tool.name, use)} />
            ))}
          </ul>
        </Disclosure>
      )}
      {tools.length === 0 && status === 'ready' && <p>It offers no tools.</p>}
    </section>
  )
}

function ToolRow({ tool, onChange }: { tool: McpTool; onChange: (use: ToolUsage) => void }): ReactElement {
  const { name, description, runsUnasked, problem } = tool
  const isOn = tool.isOn && problem === null
  return (
    <li>
      <div>
        <strong>{name}</strong>
        <p dir="auto">{problem ?? description}</p>
      </div>
      <label className={styles.mark}>
        <input
          type="checkbox"
          aria-label={`${name} runs unasked`}
          checked={runsUnasked}
          disabled={!isOn}
          onChange={() => onChange(runsUnasked ? 'asks' : 'unasked')}
        />
        Runs unasked
      </label>
      <Switch
        label={`Use ${name}`}
        isOn={isOn}
        disabled={problem !== null}
        onChange={(wanted) => onChange(wanted ? 'asks' : 'off')}
      />
    </li>
  )
}
