// Audits drafts about the sample folder, written as people write them, against labels made from the sources.
import { basename, join } from 'node:path'
import { isDoubt, sentencesOf, textOf } from '@shared/report/reading'
import { Driver } from '@testing/driver'
import { scratchFolder } from './support/data'
import { noFaults, report } from './support/figures'

const drafts = join(process.argv.at(-1) ?? '', 'drafts')
const SAMPLE = join(import.meta.dirname, '../resources/sample/documents')
const SPACED = join(drafts, 'spaced-names')

/** Model-labelled. For each sentence, a word of the name of the file that it cites: `!` if it is false, `-` if it is no claim. */
const BRIEF = 'pilot !pilot minutes !battery !survey operations'
const LABELS = [
  [
    'memo.md',
    SAMPLE,
    '- - - pilot pilot pilot !pilot minutes - !pilot operations !minutes battery !battery battery ' +
      'survey !survey survey survey survey minutes !minutes !minutes pilot pilot -',
  ],
  ['memo-plain.md', SAMPLE, 'pilot !pilot minutes !battery battery !survey operations'],
  ['brief.docx', SAMPLE, BRIEF],
  ['brief-spaces.docx', SPACED, BRIEF],
  ['list.md', SPACED, '!pilot minutes battery battery !minutes'],
] as const

// A chat model judges only if FOOTNOTE_MODEL names one, as the relay's variables do.
const variables = [
  'FOOTNOTE_LOCAL_MODELS',
  'FOOTNOTE_MODELS_DIR',
  ...(process.env.FOOTNOTE_MODEL ? ['FOOTNOTE_MODEL', 'OPENAI_BASE_URL', 'OPENAI_API_KEY'] : []),
]
const env = Object.fromEntries(variables.map((name) => [name, process.env[name]]))
const footnote = new Driver({ home: scratchFolder(), env })
const results = []
for (const [name, folder, labels] of LABELS) {
  const task = { kind: 'audit', file: join(drafts, name) } as const
  const { blocks, audit } = (await footnote.research('Audit', { task, folder })).report
  for (const [index, label] of labels.split(' ').entries()) {
    const sentence = sentencesOf(blocks)[index]
    if (!sentence) throw new Error(`${name} has fewer sentences than labels.`)
    const files = (sentence.references ?? []).map((place) => basename(audit?.references[place]?.source ?? ''))
    const isResolved = label === '-' || files.join().toLowerCase().includes(label.replace('!', ''))
    const [isFalse, isFlagged] = [label.startsWith('!'), isDoubt(sentence)]
    if (!isResolved || isFalse !== isFlagged || process.env.V)
      console.log(
        `${name} ${index} (${label}): ${textOf(sentence)} → ${sentence.verdict} ${sentence.judge}, ${sentence.reason}`,
      )
    results.push({ isCited: label !== '-', isResolved, isFalse, isFlagged, judge: sentence.judge })
  }
}
await footnote.workspace.close()

console.log(`Judged by: ${[...new Set(results.flatMap(({ judge }) => judge ?? []))].join(', ')}.`)
const [cited, wrong, sound] = [
  results.filter(({ isCited }) => isCited),
  results.filter(({ isFalse }) => isFalse),
  results.filter(({ isFalse }) => !isFalse),
]
report([
  noFaults(`Citations not resolved, of ${cited.length}`, cited.filter(({ isResolved }) => !isResolved).length),
  noFaults(`False sentences not flagged, of ${wrong.length}`, wrong.filter(({ isFlagged }) => !isFlagged).length),
  {
    measure: `False alarms in ${sound.length} other sentences`,
    value: sound.filter(({ isFlagged }) => isFlagged).length,
    target: { of: 'value', most: Math.floor(sound.length / 10) },
  },
])
