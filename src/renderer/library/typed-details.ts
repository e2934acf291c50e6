import { detailsSchema, type Details } from '@shared/contract/library'
import { UserError } from '@shared/errors'

export type TypedDetails = Record<keyof Details, string>

export function typedDetailsOf({ title, authors, published, doi }: Details): TypedDetails {
  return { title: title ?? '', authors: authors.join('; '), published: published ?? '', doi: doi ?? '' }
}

/** An emptied field is unknown, and a DOI may be pasted as a link. */
export function parseDetails({ title, authors, published, doi }: TypedDetails): Details {
  const parsed = detailsSchema.safeParse({
    title: title.trim() || null,
    authors: authors.split(';').filter((author) => author.trim() !== ''),
    published: published.trim() || null,
    doi: doi.trim().replace(/^(?:(?:https?:\/\/)?(?:dx\.)?doi\.org\/|doi:\s*)/i, '') || null,
  })
  if (!parsed.success) throw new UserError(parsed.error.issues.map(({ message }) => message).join(' '))
  return parsed.data
}
