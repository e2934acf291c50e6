import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { sentencesOf, textOf } from '@shared/report/reading'
import { makePdf } from '@testing/pdf'
import type { ScriptedReply } from '@testing/scripted-model'
import { makeFolder, openFootnote, startModel } from '@testing/workspace'

const wild = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' }), fc.json())
const number = fc.oneof(
  { weight: 6, arbitrary: fc.integer({ min: -1, max: 14 }) },
  { weight: 1, arbitrary: fc.integer() },
)
const findings = fc.array(fc.record({ sentences: fc.array(number, { maxLength: 6 }), note: wild, quote: wild }), {
  maxLength: 4,
})

const toolCall = fc.oneof(
  { weight: 5, arbitrary: fc.record({ name: fc.constant('record_evidence'), args: fc.record({ findings }) }) },
  fc.record({
    name: fc.constant('read'),
    args: fc.record({ document: fc.constantFrom('a.pdf', 'b.md', 'c.csv', 'd.txt', '../e') }),
  }),
  fc.record({
    name: fc.constant('search'),
    args: fc.record({ queries: fc.tuple(fc.oneof(wild, fc.constant('ferry'))) }),
  }),
  fc.record({ name: fc.constantFrom('record_evidence', 'search', 'find', 'list_documents', 'x'), args: wild }),
)

const markdown = fc
  .array(
    fc.oneof(
      { weight: 3, arbitrary: fc.integer({ min: 0, max: 5 }).map((alias) => `[E${alias}]`) },
      fc.constantFrom(
        'The ferry cost 9 million.',
        '“An invented quote of some length.”',
        'https://invented.example/a',
        '[1]',
      ),
      fc.constantFrom(
        '\n\n',
        '\n- ',
        '\n> ',
        '\n## ',
        '**',
        '`',
        '| a | b |\n|-|-|\n|',
        '|',
        '[',
        '](',
        '<b>',
        '[E1-E3]',
      ),
      wild,
    ),
    { maxLength: 30, size: 'max' },
  )
  .map((pieces) => pieces.join(' '))

const behaviour = fc.record({
  brief: wild,
  analyst: fc.array(fc.record({ text: wild, tools: fc.array(toolCall, { maxLength: 3 }) }), {
    minLength: 1,
    maxLength: 3,
  }),
  conclusion: findings,
  writer: markdown,
  repair: markdown,
})

test('every quote is exactly its snapshot’s range, whatever the model returns', { timeout: 180_000 }, async () => {
  const folder = makeFolder({
    'a.pdf': await makePdf([
      'The ferry cost 4 million. It sails daily, and the sentence',
      'runs on to page two. The ferry is quiet.',
    ]),
    'b.md':
      '# Ferry 🚢\n\nThe **ferry** 🚢 has 𝒜 rating. Cafe\u0301 on board.\r\n\r\n- 渡轮很安静。The ferry cost less.',
    'c.csv': 'ferry;cost\n"North; old";1,5\n"Two\nlines";2\n',
    'd.txt': Buffer.from('\uFEFFThe ferry cost is\0 disputed.  Twice\tspaced. <s3> [E1] Done.', 'utf16le'),
  })
  const model = await startModel()
  const footnote = openFootnote({ env: model.env })
  let quotesWrittenUp = 0

  await fc.assert(
    fc.asyncProperty(behaviour, async ({ brief, analyst, conclusion, writer, repair }) => {
      model.script = ({ role, turn }): ScriptedReply =>
        role === 'analyst'
          ? (analyst[turn] ?? {})
          : role === 'conclude'
            ? { json: { findings: conclusion } }
            : role === 'repair'
              ? { json: { repairs: [{ id: 1, text: repair }] } }
              : { text: role === 'writer' ? writer : brief }
      const { report } = await footnote.research('What did the ferry cost?', { folder })

      for (const [index, citation] of report.citations.entries()) {
        const snapshot = await footnote.workspace.call('getSnapshot', { snapshotId: citation.snapshotId })
        const page = snapshot.pages.find(({ start, end }) => start <= citation.start && citation.start < end)
        expect(citation.quote).toBe(snapshot.text.slice(citation.start, citation.end))
        expect(citation.quote.trim()).not.toBe('')
        expect([citation.number, citation.page]).toEqual([index + 1, snapshot.format === 'pdf' ? page?.page : null])
      }
      const sentences = sentencesOf(report.blocks)
      expect(new Set(sentences.flatMap(({ citations }) => citations))).toEqual(
        new Set(report.citations.map((c) => c.number)),
      )
      expect(sentences.map(textOf).join()).not.toContain('https://invented.example')
      if (report.writtenBy !== null) quotesWrittenUp += report.citations.length
    }),
    { seed: 20_261, numRuns: 25, endOnFailure: true },
  )
  // Fallbacks alone would satisfy the property too.
  expect(quotesWrittenUp).toBeGreaterThan(40)
})
