import type { Reader } from './reader'

const MEGABYTE = 1024 * 1024

export interface Format {
  id: string
  label: string
  extensions: readonly string[]
  /** How a binary format's first kilobyte looks, read as Latin-1. Text formats have no signature. */
  signature?: RegExp
  maxBytes: number
  /** Readers load on first use, so naming a format costs the main process nothing. */
  load(): Promise<{ read: Reader }>
}

export const FORMATS: readonly Format[] = [
  {
    id: 'pdf',
    label: 'PDF',
    extensions: ['pdf'],
    // Servers and mail programs put bytes before the header; prose that mentions it has no object after it.
    signature: /^\s*%PDF-|%PDF-\d\.\d\s[^]*\d 0 obj/,
    maxBytes: 1024 * MEGABYTE,
    load: () => import('./readers/pdf/read'),
  },
  {
    id: 'image',
    label: 'image',
    extensions: ['png', 'jpg', 'jpeg', 'tif', 'tiff', 'webp', 'bmp'],
    // oxlint-disable-next-line no-control-regex -- these are the formats' magic numbers
    signature: /^(?:\x89PNG\r\n|\xFF\xD8\xFF|II\*\0|MM\0\*|RIFF[^]{4}WEBP|BM[^]{4}\0{4})/,
    maxBytes: 500 * MEGABYTE,
    load: () => import('./readers/image/read'),
  },
  {
    id: 'html',
    label: 'HTML',
    extensions: ['html', 'htm', 'xhtml'],
    maxBytes: 20 * MEGABYTE,
    load: () => import('./readers/html'),
  },
  {
    id: 'markdown',
    label: 'Markdown',
    extensions: ['md', 'markdown', 'mdown', 'mkd', 'mdx', 'qmd', 'rmd'],
    maxBytes: 20 * MEGABYTE,
    load: () => import('./readers/markdown'),
  },
  {
    id: 'text',
    label: 'plain text',
    extensions: ['txt', 'text', 'rst', 'log', ''],
    maxBytes: 50 * MEGABYTE,
    load: () => import('./readers/text'),
  },
  {
    id: 'csv',
    label: 'CSV or TSV',
    extensions: ['csv', 'tsv', 'tab'],
    maxBytes: 50 * MEGABYTE,
    load: () => import('./readers/csv'),
  },
]
