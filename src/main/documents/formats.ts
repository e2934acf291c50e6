import { MEGABYTE } from './limits'
import type { Reader } from './reader'

export interface Format {
  id: string
  label: string
  extensions: readonly string[]
  /** How a binary format's first kilobyte looks, read as Latin-1. Text formats have no signature. */
  signature?: RegExp
  /** How a text format starts, which outweighs the extension of another text format. */
  opening?: RegExp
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
    signature: /^(?:\x89PNG\r\n|\xFF\xD8\xFF|II\*\0|MM\0\*|RIFF[^]{4}WEBP|BM[^]{4}\0{4})/,
    maxBytes: 500 * MEGABYTE,
    load: () => import('./readers/image/read'),
  },
  {
    // Which of these it is shows only at the file's end, so the reader names the format.
    id: 'zip',
    label: 'Office, OpenDocument or EPUB',
    extensions: ['zip', 'docx', 'docm', 'dotx', 'pptx', 'pptm', 'ppsx', 'xlsx', 'xlsm', 'odt', 'ods', 'odp', 'epub'],
    // oxlint-disable-next-line no-control-regex -- the signature is binary
    signature: /^PK\x03\x04/,
    maxBytes: 1024 * MEGABYTE,
    load: () => import('./readers/zip/read'),
  },
  {
    id: 'old-office',
    label: 'Office 97–2003',
    extensions: ['doc', 'xls', 'ppt', 'pps', 'msg'],
    signature: /^\xD0\xCF.\xE0\xA1\xB1/,
    maxBytes: 1024 * MEGABYTE,
    load: () => import('./readers/legacy/read'),
  },
  {
    id: 'rtf',
    label: 'RTF',
    extensions: ['rtf'],
    signature: /^(?:\xEF\xBB\xBF)?\s*\{\\rtf/,
    maxBytes: 200 * MEGABYTE,
    load: () => import('./readers/legacy/rtf'),
  },
  {
    id: 'html',
    label: 'HTML',
    extensions: ['html', 'htm', 'xhtml'],
    opening: /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:[^-]|-(?!->))*-->\s*)*<(?:!doctype html|html)[\s>]/i,
    maxBytes: 20 * MEGABYTE,
    load: () => import('./readers/html/read'),
  },
  {
    id: 'markdown',
    label: 'Markdown',
    extensions: ['md', 'markdown', 'mdown', 'mkd', 'mdx', 'qmd', 'rmd'],
    maxBytes: 20 * MEGABYTE,
    load: () => import('./readers/markdown/read'),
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
    load: () => import('./readers/tabular/csv'),
  },
  {
    id: 'json',
    label: 'JSON',
    extensions: ['json', 'jsonl', 'ndjson'],
    opening: /^\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:/,
    maxBytes: 50 * MEGABYTE,
    load: () => import('./readers/json'),
  },
  {
    id: 'ipynb',
    label: 'a Jupyter notebook',
    extensions: ['ipynb'],
    opening: /^\s*\{\s*"(?:cells|metadata|nbformat\w*)"/,
    maxBytes: 100 * MEGABYTE,
    load: () => import('./readers/notebook'),
  },
  {
    id: 'xml',
    label: 'XML',
    extensions: ['xml', 'nxml', 'jats'],
    maxBytes: 50 * MEGABYTE,
    load: () => import('./readers/xml/read'),
  },
  {
    id: 'tex',
    label: 'LaTeX',
    extensions: ['tex', 'latex', 'ltx'],
    maxBytes: 5 * MEGABYTE,
    load: () => import('./readers/typeset/latex'),
  },
  {
    id: 'org',
    label: 'Org',
    extensions: ['org'],
    maxBytes: 5 * MEGABYTE,
    load: () => import('./readers/typeset/org'),
  },
  {
    id: 'adoc',
    label: 'AsciiDoc',
    extensions: ['adoc', 'asciidoc'],
    maxBytes: 5 * MEGABYTE,
    load: () => import('./readers/typeset/asciidoc'),
  },
  {
    id: 'srt',
    label: 'subtitles',
    extensions: ['srt', 'vtt'],
    opening: /^\s*(?:WEBVTT\s|\d+\s+\d\d:\d\d:\d\d,\d{3} --> )/,
    maxBytes: 20 * MEGABYTE,
    load: () => import('./readers/subtitles'),
  },
  {
    id: 'eml',
    label: 'mail',
    extensions: ['eml', 'mht', 'mhtml'],
    // A memo starts with "From:" too, but has none of the headers that only programs write.
    opening:
      /^(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*)*(?:MIME-Version: 1|(?:Message-ID|Return-Path): <|Received: (?:from|by) )/i,
    maxBytes: 150 * MEGABYTE,
    load: () => import('./readers/mail/eml'),
  },
  {
    id: 'mbox',
    label: 'mailbox',
    extensions: ['mbox', 'mbx'],
    opening: /^From \S+ .*\d:\d\d.*\r?\n[\w-]+:/,
    maxBytes: 500 * MEGABYTE,
    load: () => import('./readers/mail/mbox'),
  },
  {
    id: 'bibtex',
    label: 'BibTeX',
    extensions: ['bib', 'bibtex'],
    opening: /^\s*(?:%.*[\r\n]\s*)*@(?:(?:string|preamble|comment)\s*\{|[a-z]+\s*\{[^\s,]*,\s*[\w-]+\s*=)/i,
    maxBytes: 50 * MEGABYTE,
    load: () => import('./readers/bibliography/bibtex'),
  },
  {
    id: 'ris',
    label: 'RIS',
    extensions: ['ris'],
    opening: /^\s*(?:(?:\d+\.|Record #.*|(?:Provider|Database|Content):.*)[\r\n]\s*)*TY {2}- [A-Z]+\s/,
    maxBytes: 50 * MEGABYTE,
    load: () => import('./readers/bibliography/ris'),
  },
]
