import {
  ChevronDown,
  Files,
  Filter,
  Gauge,
  Globe,
  GraduationCap,
  SlidersHorizontal,
  Telescope,
  Zap,
  type LucideIcon,
} from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { LOCAL_ONLY_REASON } from '@shared/contract/model-words'
import type { Thread } from '@shared/contract/threads'
import { depthSchema, fetchesLinks, type Depth, type Reach } from '@shared/runs/depth'
import { sitesSchema, splitSites } from '@shared/runs/sites'
import { useHasModel } from '../settings/settings-store'
import { Dialog, DialogForm } from '../ui/dialog'
import { Field } from '../ui/field'
import { Menu, type MenuItem } from '../ui/menu'
import styles from './composer.module.css'
import { focusComposer } from './focus'
import type { IntentRules } from './intent-rules'
import { INTENTS, INTENTS_IN_ORDER, NEEDS_A_MODEL } from './intents'
import type { Scope } from './scope'
import type { Intent } from './unsent-store'

interface SettingMenuProps {
  name: string
  /** What it is set to. */
  label: string
  icon: LucideIcon
  groups: (MenuItem | false)[][]
  /** The setting is one that the user must not overlook. */
  isMarked?: boolean
}

function SettingMenu({ name, label, icon: Icon, groups, isMarked }: SettingMenuProps): ReactElement {
  return (
    <Menu groups={groups} align="end">
      <button type="button" className={styles.control} aria-label={`${name}: ${label}`} data-marked={isMarked}>
        <Icon />
        <span>{label}</span>
        <ChevronDown />
      </button>
    </Menu>
  )
}

export interface Choice<Value> {
  value: Value
  label: string
  meaning: string
  icon: LucideIcon
}

interface ChoiceMenuProps<Value> {
  name: string
  value: Value
  choices: Choice<Value>[]
  onChange: (value: Value) => void
}

export function ChoiceMenu<Value>({ name, value, choices, onChange }: ChoiceMenuProps<Value>): ReactElement | null {
  const items = choices.map((one) => ({ ...one, isChosen: one.value === value, run: () => onChange(one.value) }))
  const current = items.find(({ isChosen }) => isChosen)
  return current ? <SettingMenu name={name} label={current.label} icon={current.icon} groups={[items]} /> : null
}

interface IntentMenuProps {
  intent: Intent
  thread: Thread | null
  onChange: (intent: Intent) => void
}

/** The kinds of work, and under them the ways to build on the thread's report or table. */
export function IntentMenu({ intent, thread, onChange }: IntentMenuProps): ReactElement {
  const hasModel = useHasModel()
  const buildsOn = (value: Intent): boolean => INTENTS[value].needs.some((need) => need !== 'model')

  function itemOf(value: Intent): MenuItem {
    const { label, icon, meaning, needs } = INTENTS[value]
    const isDisabled = !hasModel && needs.includes('model')
    function run(): void {
      onChange(value)
      focusComposer()
    }
    return { label, icon, meaning: isDisabled ? NEEDS_A_MODEL : meaning, isChosen: value === intent, isDisabled, run }
  }

  const fresh = INTENTS_IN_ORDER.filter((value) => !buildsOn(value))
  const building = INTENTS_IN_ORDER.filter(buildsOn).filter((value) =>
    INTENTS[value].needs.includes('table') ? thread?.tableRunId : thread?.reportRunId,
  )
  const { label, icon } = INTENTS[intent]
  const groups = [fresh.map(itemOf), building.map(itemOf)]
  return <SettingMenu name="Kind" label={label} icon={icon} groups={groups} isMarked={buildsOn(intent)} />
}

export const DEPTHS: Record<Depth, { label: string; meaning: string; icon: LucideIcon }> = {
  quick: { label: 'Quick', meaning: 'A short answer, with no brief and no critic.', icon: Zap },
  standard: { label: 'Standard', meaning: 'A brief, a few rounds of research and a critic.', icon: Gauge },
  deep: { label: 'Deep', meaning: 'More rounds and a longer report. Slower, and costs more.', icon: Telescope },
}

const PLACES = {
  documents: { label: 'Documents', meaning: 'Your folder and files.', icon: Files },
  web: { label: 'Web', meaning: 'Web pages and Wikipedia.', icon: Globe },
  scholarly: { label: 'Scholarly', meaning: 'Papers from arXiv, OpenAlex and Europe PMC.', icon: GraduationCap },
}
type Place = keyof typeof PLACES

/** "Deep · Documents, Web · Only sec.gov". The usual depth goes without saying. */
export function describeScope({ takes }: IntentRules, { depth, reach }: Scope): string {
  const places = (Object.keys(PLACES) as Place[]).filter((name) => reach[name]).map((name) => PLACES[name].label)
  const takesSources = takes.includes('sources')
  return [
    takes.includes('depth') && (depth !== 'standard' || !takesSources) && DEPTHS[depth].label,
    takesSources && (places.join(', ') || 'No sources'),
    takesSources && fetchesLinks(reach) && reach.sites?.length && `Only ${reach.sites.join(', ')}`,
  ]
    .filter(Boolean)
    .join(' · ')
}

interface ScopeMenuProps {
  rules: IntentRules
  scope: Scope
  hasDocuments: boolean
  isLocalOnly: boolean
  onDepth: (depth: Depth) => void
  onReach: (part: Partial<Reach>) => void
}

/** Where to look and how far to go. Its button says what is chosen, so that the web is never on unseen. */
export function ScopeMenu(props: ScopeMenuProps): ReactElement | null {
  const { rules, scope, hasDocuments, isLocalOnly, onDepth, onReach } = props
  const { takes, looks } = rules
  const { sites = [], ...reach } = scope.reach
  const [isChoosingSites, setIsChoosingSites] = useState(false)

  function switchFor(place: Place): MenuItem {
    const item = { ...PLACES[place], isOn: reach[place], run: () => onReach({ [place]: !reach[place] }) }
    if (place === 'documents')
      return hasDocuments ? item : { ...item, isDisabled: true, meaning: 'Add a folder or files first.' }
    if (isLocalOnly) return { ...item, isDisabled: true, meaning: LOCAL_ONLY_REASON }
    return looks === 'links' ? { ...item, meaning: 'Fetch the pages that the text cites.' } : item
  }

  const places = [
    switchFor('documents'),
    switchFor('web'),
    looks === 'anywhere' && switchFor('scholarly'),
    fetchesLinks(reach) && {
      label: 'Keep to chosen sites…',
      meaning: sites.join(', ') || 'Such as sec.gov.',
      icon: Filter,
      run: () => setIsChoosingSites(true),
    },
  ]
  const depths = depthSchema.options.map((depth) => ({
    ...DEPTHS[depth],
    isChosen: depth === scope.depth,
    run: () => onDepth(depth),
  }))
  const groups = [
    takes.includes('sources') && looks !== 'documents' && places,
    takes.includes('depth') && depths,
  ].filter((group) => group !== false)
  if (groups.length === 0) return null

  return (
    <>
      <SettingMenu name="Options" label={describeScope(rules, scope)} icon={SlidersHorizontal} groups={groups} />
      {isChoosingSites && (
        <SitesDialog
          sites={sites}
          onChange={(chosen) => onReach({ sites: chosen })}
          onClose={() => setIsChoosingSites(false)}
        />
      )}
    </>
  )
}

interface SitesDialogProps {
  sites: string[]
  onChange: (sites: string[]) => void
  onClose: () => void
}

function SitesDialog({ sites, onChange, onClose }: SitesDialogProps): ReactElement {
  const [typed, setTyped] = useState(sites.join(', '))
  const [error, setError] = useState<string | null>(null)

  function save(): void {
    const parsed = sitesSchema.safeParse(typed.split(/\s+/).flatMap(splitSites))
    if (!parsed.success) return setError(parsed.error.issues[0]?.message ?? null)
    onChange(parsed.data)
    onClose()
  }

  return (
    <Dialog title="Keep to chosen sites" size="small" onClose={onClose}>
      <DialogForm submitLabel="Save" error={error} onSubmit={save}>
        <Field
          label="Sites"
          placeholder="sec.gov, europa.eu"
          hint="The web is searched and read only there, subdomains included. Type domains or paste addresses. Leave it empty for the whole web."
          value={typed}
          onChange={(text) => {
            setTyped(text)
            setError(null)
          }}
        />
      </DialogForm>
    </Dialog>
  )
}
