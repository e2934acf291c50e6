// Reads company filings under meaningless names, and scores what they say of themselves against their real names.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readDocument } from '../src/main/documents/read-document'
import { report } from './support/figures'

/** Such as BESTBUY_2024Q2_10Q.pdf, where the year is the company's fiscal year. */
const FILE_NAME = /^(?<company>.+?)_(?<year>\d{4})(?:Q\d)?_(?<form>10K|10Q|8K|EARNINGS)/

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d]/g, '')
}

const given = process.argv[2]
if (!given) {
  console.error('Name the data folder, which holds filings/files: npm run bench -- FOLDER identity')
  process.exit(2)
}

const folder = join(given, 'filings', 'files')
const results: { isPeriodic: boolean; isRight: boolean; title: string | null }[] = []
for (const file of readdirSync(folder)) {
  const { company, year = '', form = '' } = FILE_NAME.exec(file)?.groups ?? {}
  if (!company) continue
  const outcome = await readDocument({ name: 'file.pdf', bytes: readFileSync(join(folder, file)), password: null })
  if (!outcome.ok) throw new Error(`${file}: ${outcome.reason}`)
  const { title, authors, kind, period, published } = outcome.document
  const when = (form === '8K' ? published : period) ?? ''
  const isRight =
    lettersOf(authors.join()).includes(lettersOf(company)) &&
    lettersOf(kind ?? '').includes(lettersOf(form)) &&
    when.includes(year) &&
    (form !== '10Q' || when.startsWith('quarter'))
  if (!isRight) console.log(`  ${file}  ${title}`)
  results.push({ isPeriodic: form.startsWith('10'), isRight, title })
}

const periodic = results.filter(({ isPeriodic }) => isPeriodic)
const others = results.filter(({ isPeriodic }) => !isPeriodic)
const rightAmong = (some: typeof results): number => some.filter(({ isRight }) => isRight).length
report([
  {
    measure: `10-Ks and 10-Qs of ${periodic.length} with the company, kind and year of their names`,
    value: rightAmong(periodic),
    target: { of: 'value', least: Math.ceil(periodic.length * 0.9) },
  },
  { measure: `8-Ks and earnings releases of ${others.length} with the same`, value: rightAmong(others) },
  {
    measure: `Different titles among ${results.length} filings`,
    value: new Set(results.flatMap(({ title }) => title ?? [])).size,
    target: { of: 'value', least: results.length },
  },
])
