import { Check, Copy } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { SEO_LONGEST, type Seo } from '@shared/article/schema'
import { countOf } from '@shared/format/words'
import { call } from '../bridge/client'
import { useAction } from '../bridge/hooks'
import { IconButton } from '../ui/button'
import { ErrorNotice } from '../ui/notice'
import styles from './article.module.css'

export function SeoPackage({ seo: { title, description, keywords, slug } }: { seo: Seo }): ReactElement {
  const { attempt, error } = useAction()
  const [copied, setCopied] = useState<string | null>(null)
  const fields = [
    { name: 'Title', text: title, size: `${title.length} of ${SEO_LONGEST.title} characters` },
    { name: 'Description', text: description, size: `${description.length} of ${SEO_LONGEST.description} characters` },
    { name: 'Keywords', text: keywords.join(', '), size: countOf(keywords.length, 'keyword') },
    { name: 'Slug', text: slug, size: countOf(slug.length, 'character') },
  ]

  async function copy(name: string, text: string): Promise<void> {
    await call('copyText', { text })
    setCopied(name)
  }

  return (
    <>
      <dl className={styles.seo}>
        {fields.map(({ name, text, size }) => (
          <div key={name}>
            <dt>
              {name} <span>{size}</span>
            </dt>
            <dd>
              <p dir="auto">{text}</p>
              <IconButton
                icon={copied === name ? Check : Copy}
                label={`${copied === name ? 'Copied' : 'Copy'} the ${name.toLowerCase()}`}
                onClick={() => attempt(() => copy(name, text))}
                onBlur={() => setCopied(null)}
              />
            </dd>
          </div>
        ))}
      </dl>
      <ErrorNotice message={error} />
      <p className={styles.hint}>A Markdown export has these as its front matter, and is named by the slug.</p>
    </>
  )
}
