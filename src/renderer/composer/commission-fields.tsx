import { Ruler } from 'lucide-react'
import type { ReactElement } from 'react'
import { ARTICLE_WORDS, articleLengthSchema, DEFAULT_ARTICLE } from '@shared/article/kind'
import { ChoiceMenu } from './choice-menu'
import styles from './composer.module.css'
import type { Unsent } from './unsent-store'

const LABELS = { audience: 'Audience', tone: 'Tone', short: 'Short', medium: 'Medium', long: 'Long' }

interface CommissionFieldsProps {
  commission: Unsent['commission']
  onChange: (commission: Unsent['commission']) => void
  onEnter: () => void
}

/** Who an article is for, how it should sound, and how long it is. An empty field means what its placeholder says. */
export function CommissionFields({ commission, onChange, onEnter }: CommissionFieldsProps): ReactElement {
  const lengths = articleLengthSchema.options.map((value) => ({
    value,
    label: LABELS[value],
    meaning: `About ${ARTICLE_WORDS[value]} words.`,
    icon: Ruler,
  }))
  return (
    <div className={styles.commission}>
      {(['audience', 'tone'] as const).map((name) => (
        <label key={name}>
          {LABELS[name]}
          <input
            dir="auto"
            value={commission[name] ?? ''}
            placeholder={DEFAULT_ARTICLE[name]}
            onChange={(event) => onChange({ ...commission, [name]: event.target.value })}
            onKeyDown={({ key }) => key === 'Enter' && onEnter()}
          />
        </label>
      ))}
      <ChoiceMenu
        name="Length"
        value={commission.length ?? DEFAULT_ARTICLE.length}
        groups={[lengths]}
        onChange={(length) => onChange({ ...commission, length })}
      />
    </div>
  )
}
