import { crossrefPages } from './crossref'
import { articlePage, type Page, startWebServer, type WebServer } from './web-server'

const page = (title: string, ...paragraphs: string[]): string => articlePage({ title, paragraphs })

export const MILL_NOTES =
  '# Notes on the sluice gates\n\nThe sluice gates were rebuilt in oak during the winter of 1978.'

/** Pages that can be read and pages that cannot, with a Crossref that knows three papers. */
export async function startMillWeb(more: Record<string, Page> = {}): Promise<WebServer> {
  const pages: Record<string, Page> = {
    '/survey': page(
      'A survey of tide mills',
      'The coastal survey counted 140 working tide mills in 1850. Most stood on sheltered estuaries in the south.',
      'The surveyor wrote that the mills were slow but wholly dependable in every season. Steam mills replaced them within fifty years.',
    ),
    '/ponds': page(
      'Mill ponds',
      'A mill pond fills through a one-way gate as the tide rises. The miller can grind for about five hours on each ebb.',
    ),
    '/locked': { status: 403 },
    '/paywall': { status: 402 },
    ...more,
  }
  const web = await startWebServer({ hosts: 4, pages })
  Object.assign(
    pages,
    crossrefPages({
      '10.5555/silt': {
        title: 'Silt and the decline of estuary mills',
        url: web.urlOf('/paywall'),
        retracted: '2021-03-04',
        abstract: 'Silt closed a third of the estuary mills. We examined parish records from six counties.',
      },
      '10.5555/bees': { title: 'Foraging distances of urban honeybees', authors: ['A Keeper'], year: 2011 },
    }),
  )
  return { ...web, env: { ...web.env, FOOTNOTE_SEARCH: 'none', CROSSREF_URL: web.urlOf('/crossref') } }
}

/** A report with a sentence for each finding, and sound ones between them. */
export function millReport(web: WebServer): string {
  return `# Tide mills of the south coast

## How many there were

The coastal survey counted 140 working tide mills in 1850.[1] The coastal survey counted 410 working tide mills in 1850.[1] The surveyor wrote that the mills were “fast and cheap to keep in repair”.[1] Most millers also kept herds of goats.[1]

A mill pond fills through a one-way gate as the tide rises. The miller can grind for about five hours on each ebb ([Mill ponds](${web.urlOf('/ponds')}?utm_source=chat#:~:text=miller)).

## Why they closed

- Silt closed a third of the estuary mills.[2]
- Storms wrecked 60 mills in one night.[2]
- Rats ate a tenth of the flour.[3]
- The last miller retired in 1946.[4]
- Rents doubled after 1870.[1][5]
- Railways carried the grain inland.[9]
- The sluice gates were rebuilt in oak during the winter of 1978.[6]

Tide mills once fed half of the county.

## References

1. A survey of tide mills. ${web.urlOf('/survey')}
2. Estuary Trust (2015). Silt and the decline of estuary mills. doi:10.5555/silt
3. Grain Board (2012). Vermin and losses in coastal granaries. https://doi.org/10.5555/bees
4. The last miller. ${web.urlOf('/gone')}
5. Mill rents. ${web.urlOf('/locked')}
6. Notes on the sluice gates. Unpublished.
`
}
