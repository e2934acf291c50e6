import { Undo2 } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { detailsSchema, type Details, type LibraryFile } from '@shared/contract/library'
import { UserError } from '@shared/errors'
import { call } from '../../bridge/client'
import { useAction } from '../../bridge/hooks'
import { Button } from '../../ui/button'
import { Dialog, DialogForm } from '../../ui/dialog'
import { Field } from '../../ui/field'
import styles from './details-dialog.module.css'

export function DetailsDialog({ file, onClose }: { file: LibraryFile; onClose: () => void }): ReactElement {
  const [initial] = useState(typedDetailsOf(file))
  const [typed, setTyped] = useState(initial)
  const { attempt, error } = useAction()
  const store = (details: Details | null): Promise<void> =>
    call('correctDetails', { path: file.path, details }).then(onClose)
  const save = (): void => (typed === initial ? onClose() : attempt(async () => store(parseDetails(typed))))
  const bind = (name: keyof TypedDetails): { value: string; onChange: (value: string) => void } => ({
    value: typed[name],
    onChange: (value) => setTyped({ ...typed, [name]: value }),
  })
  const revert = file.isCorrected && (
    <Button variant="quiet" icon={Undo2} onClick={() => attempt(() => store(null))}>
      Revert to the file’s own
    </Button>
  )

  return (
    <Dialog title="Details" size="large" onClose={onClose}>
      <DialogForm submitLabel="Save" aside={revert} error={error} onSubmit={save}>
        <Field label="Title" dir="auto" {...bind('title')} />
        <Field label="Authors" dir="auto" hint="With a semicolon between them." {...bind('authors')} />
        <div className={styles.pair}>
          <Field label="Kind" dir="auto" placeholder="Such as Annual report" {...bind('kind')} />
          <Field label="Period covered" dir="auto" placeholder="Such as fiscal 2022" {...bind('period')} />
        </div>
        <div className={styles.pair}>
          <Field label="Year or date" placeholder="Such as 2024" {...bind('published')} />
          <Field label="DOI" placeholder="Such as 10.1000/xyz123" {...bind('doi')} />
        </div>
        <dl className={styles.facts}>
          <dt>File</dt>
          <dd>{file.name}</dd>
          <dt>Citation key</dt>
          <dd>
            {file.citationKey ? <code>{file.citationKey}</code> : 'None. A .bib file in the folder can supply one.'}
          </dd>
        </dl>
      </DialogForm>
    </Dialog>
  )
}

type TypedDetails = Record<keyof Details, string>

function typedDetailsOf({ title, authors, kind, period, published, doi }: Details): TypedDetails {
  return {
    title: title ?? '',
    authors: authors.join('; '),
    kind: kind ?? '',
    period: period ?? '',
    published: published ?? '',
    doi: doi ?? '',
  }
}

/** An emptied field is unknown, and a DOI may be pasted as a link. */
export function parseDetails({ title, authors, kind, period, published, doi }: TypedDetails): Details {
  const parsed = detailsSchema.safeParse({
    title: title.trim() || null,
    authors: authors.split(';').filter((author) => author.trim() !== ''),
    kind: kind.trim() || null,
    period: period.trim() || null,
    published: published.trim() || null,
    doi: doi.trim().replace(/^(?:(?:https?:\/\/)?(?:dx\.)?doi\.org\/|doi:\s*)/i, '') || null,
  })
  if (!parsed.success) throw new UserError(parsed.error.issues.map(({ message }) => message).join(' '))
  return parsed.data
}
