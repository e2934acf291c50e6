import { articlePage, type Page } from '../../testing/web-server'
import { filler } from './documents'

export const WEB_ANSWER = 'Orchard hives across the county produce about 30 kilograms of honey each.'

export const PAGES: Record<string, Page> = {
  '/survey': articlePage({
    title: 'County honey survey',
    author: 'County Beekeepers',
    date: '2024-09-30',
    paragraphs: [WEB_ANSWER, ...filler(20).split('\n\n')],
  }),
  '/withdrawn': { status: 404, body: articlePage({ title: 'Orchard honey prices', paragraphs: [] }) },
}
