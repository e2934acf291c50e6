import { sentencesOf, textOf } from '@shared/report/reading'
import type { Block, Citation, Report, Sentence, Span, Verdict } from '@shared/report/schema'

/** Invented works. The people's names are the stock placeholders of their languages. */
const SOURCES: [title: string, place: string, authors: string[], published: string | null, more?: Partial<Citation>][] =
  [
    [
      'Electric ferry pilot: first-year evaluation',
      'reports/pilot-evaluation.pdf',
      ['Harbour Transport Authority'],
      '2024-03-18',
    ],
    [
      'Cell ageing under marine fast charging',
      'papers/cell-ageing.pdf',
      ['Erika Mustermann', 'Jan Novák', 'Jane Roe'],
      '2023',
      { doi: '10.5555/ageing_2023.14', citationKey: 'mustermann2023ageing' },
    ],
    ['What shore power really costs', 'https://news.example/energy/shore-power?part=2', ['Roe, Jane'], '2024-06-02'],
    ['Monthly operations', 'data/monthly-operations.csv', [], null],
    [
      'Winter range of battery vessels',
      'papers/winter-range.pdf',
      ['Kari Nordmann', 'Jan van der Berg'],
      '2020-02-11',
      { doi: '10.5555/range.2020.3' },
    ],
    [
      'Heating loads & hotel power at −15 °C',
      'papers/heating-loads.pdf',
      ['Kari Nordmann', 'Jan van der Berg'],
      '2020-09-30',
    ],
    ['Minutes of the transport committee', 'council/minutes.docx', [], '2024-05-14'],
    ['Grid connection charges for ports', 'https://regulator.example/charges', ['Office of Energy Markets'], null],
    ['電気フェリーの運航実績', 'https://kowan.example/jisseki', ['山田 太郎'], '2022'],
    ['تقرير العبّارات الكهربائية', 'https://mawani.example/taqrir', [], '2023-11-05', { isSnippet: true }],
  ]

const TOPICS = [
  'Running costs',
  'Reliability',
  'Battery life',
  'Winter service',
  'The grid connection',
  'Passengers',
  'Emissions',
  'Financing',
]
const ROUTES = [
  'the harbour crossing',
  'the island route',
  'the northern loop',
  'the airport shuttle',
  'the evening service',
]

/** A claim, and the passage behind it. */
const FINDINGS: ((route: string, n: number) => [string, string])[] = [
  (route, n) => [
    `Energy for ${route} cost **${n}% less** than diesel had in the year before.`,
    `Compared with the last year of diesel operation, spending on energy for ${route} fell by ${n}%.`,
  ],
  (route, n) => [
    `Charging faults cancelled ${n} sailings on ${route}, most of them in the first winter.`,
    `Of the cancellations on ${route}, ${n} were traced to the shore charger, and most of those fell between December and February.`,
  ],
  (route, n) => [
    `Cabin heating adds about ${n}% to the energy used on ${route} on the coldest days.`,
    `At the lowest temperatures recorded, heating raised consumption on ${route} by roughly ${n}%.`,
  ],
  (route, n) => [
    `The operator expects the packs on ${route} to keep *four fifths* of their capacity for ${n * 100} cycles.`,
    `The packs fitted for ${route} are projected to retain 80% of rated capacity after ${n * 100} cycles.`,
  ],
  (route, n) => [
    `Crews on ${route} spent ${n} fewer hours a month on engine maintenance.`,
    `Scheduled maintenance on ${route} took ${n} hours less each month than it had with the diesel vessel.`,
  ],
  (route, n) => [
    `Peak demand charges make up ${n}% of the electricity bill for ${route}, which a buffer battery on the quay would reduce.`,
    `Demand charges were ${n}% of the bill for ${route}. A quayside buffer battery would lower the peak.`,
  ],
]

const DOUBTS: [Verdict, string][] = [
  ['partly', 'The passage gives the figure for one quarter, not for the year.'],
  ['unsupported', 'The passage is about a different vessel.'],
  ['partly', 'The passage gives this as a forecast.'],
]

/** The same report every time, with at least `words` words: every kind of block, verdict and source. */
export function longReport(words = 2_500): Report {
  return longReportWithTexts(words).report
}

/** With each snapshot's text by its id, so that every quote is its range of that text. */
function longReportWithTexts(words = 2_500): { report: Report; texts: Map<string, string> } {
  const citations: Citation[] = []
  const texts = new Map<string, string>()

  function cite(index: number, quote: string): number {
    const [title, place, authors, published, more] = SOURCES[index]!
    const snapshotId = `long-report-${index}`
    const before = texts.get(snapshotId) ?? `${title}\n\n`
    texts.set(snapshotId, `${before}${quote}\n\n`)
    const number = citations.length + 1
    const page = place.endsWith('.pdf') ? 1 + (number % 12) : null
    const locator =
      page !== null ? `p. ${page}` : place.endsWith('.csv') ? `row ${number}` : index === 6 ? '§ Ferry service' : null
    const range = { snapshotId, start: before.length, end: before.length + quote.length }
    const isWeb = place.startsWith('https://')
    const where = { source: isWeb ? place : `/research/${place}`, name: place.replace('https://', ''), page, locator }
    const defaults = { isSnippet: false, doi: null, citationKey: null }
    citations.push({ number, ...range, ...where, title, quote, authors, published, ...defaults, ...more })
    return number
  }

  let count = 0
  function finding(): Sentence {
    const n = count++
    const [claim, quote] = FINDINGS[n % FINDINGS.length]!(ROUTES[n % ROUTES.length]!, 12 + ((n * 7) % 31))
    const cited = [cite(n % 8, quote), ...(n % 5 === 2 ? [cite((n + 3) % 8, quote)] : [])]
    const [verdict, reason] =
      n % 11 === 6 ? DOUBTS[Math.floor(n / 11) % DOUBTS.length]! : (['supported', null] as const)
    return { ...sentence(claim, verdict, cited), reason }
  }
  const findings = (length: number): Sentence[] => Array.from({ length }, finding)
  const cell = (text: string, index: number, quote: string): Sentence[] => [
    sentence(text, 'supported', [cite(index, quote)]),
  ]

  const [japanese, arabic] = [
    '電気フェリーの燃料費は、ディーゼル船より三割少なかった。',
    'انخفضت تكاليف الطاقة بنسبة 30% في السنة الأولى من التشغيل.',
  ]
  const summary =
    'The vessel completed 97.4% of its scheduled sailings, against 98.1% for the diesel vessel that it replaced.'
  const blocks: Block[] = [
    heading(2, 'Summary'),
    paragraph(
      ...findings(2),
      sentence(
        'Taken together, the pilot makes a good case for a second vessel, provided that the charger is duplicated first.',
        'analysis',
      ),
    ),
    heading(2, 'Key findings'),
    {
      type: 'list',
      ordered: false,
      items: [findings(1), findings(2), findings(1)],
      confidence: [{ sources: 2 }, { sources: 1 }, { sources: 1 }],
    },
    heading(2, 'The two vessels compared'),
    {
      type: 'table',
      header: ['Measure', 'Diesel', 'Electric', 'What explains it'],
      rows: [
        ['Energy cost a year', '€412,000', '€268,000', 'Night tariffs cover most of the charging.'],
        ['Maintenance a year', '€96,000', '€61,000', 'There is no engine to overhaul.'],
        ['Sailings completed', '98.1%', '97.4%', 'One charger serves both berths, so a fault stops the service.'],
      ].map(([measure, diesel, electric, why]) => [
        [sentence(measure!, null)],
        cell(diesel!, 3, `${measure} | diesel | ${diesel}`),
        cell(electric!, 3, `${measure} | electric | ${electric}`),
        cell(why!, 0, why!),
      ]),
    },
    paragraph(
      {
        ...sentence('The yearly saving is therefore €179,000.', 'analysis'),
        calculations: ['412,000 − 268,000 + 96,000 − 61,000'],
      },
      {
        ...sentence('Most other operators have reported similar savings.', 'uncited'),
        reason: 'This sentence cites no source.',
      },
    ),
    { type: 'quote', sentences: [sentence(summary, 'quoted', [cite(0, summary)])], context: 'Service reliability' },
    heading(3, 'How the payback is worked out'),
    paragraph(
      sentence(
        'With a yearly saving $S_t$, an extra outlay $C_0$ and a discount rate $r$, the net present value over $T$ years is:',
        'analysis',
      ),
    ),
    {
      type: 'math',
      tex: '\\mathrm{NPV} = -C_0 + \\sum_{t=1}^{T} \\frac{S_t}{(1+r)^t}, \\qquad \\sigma = \\sqrt{\\operatorname{Var}(S)}',
    },
    paragraph(sentence('The function `npv` below does the same sum.', null)),
    {
      type: 'code',
      text: 'def npv(outlay, savings, rate):\n    years = enumerate(savings, start=1)\n    return -outlay + sum(s / (1 + rate) ** t for t, s in years)',
    },
    heading(2, 'Experience abroad'),
    { type: 'quote', sentences: [sentence(japanese, 'quoted', [cite(8, japanese)])], context: null },
    { type: 'quote', sentences: [sentence(arabic, 'quoted', [cite(9, arabic)])], context: null },
  ]

  const wordsIn = (some: Block[]): number =>
    sentencesOf(some).reduce((sum, each) => sum + textOf(each).split(' ').length, 0)
  for (let part = 0, written = wordsIn(blocks); written < words; part++) {
    const topic = TOPICS[part % TOPICS.length]!
    const section: Block[] = [
      heading(2, part < TOPICS.length ? topic : `${topic} in year ${1 + Math.floor(part / TOPICS.length)}`),
      paragraph(
        ...findings(3),
        sentence(
          'These figures come from a single vessel in a single year, so they are better read as a direction than as a forecast for the whole fleet.',
          'analysis',
        ),
      ),
      paragraph(
        ...findings(2),
        sentence(
          'What matters for the decision is less the average than the bad weeks, since passengers who are stranded twice tend not to come back, and the timetable has little slack in which to recover.',
          'analysis',
        ),
      ),
      heading(3, 'What to do next'),
      {
        type: 'list',
        ordered: true,
        items: [
          [
            sentence(
              'Ask the operator for the daily logs behind the monthly totals, and check them against the meter readings on the quay.',
              'analysis',
            ),
          ],
          [
            sentence(
              'Put a price on a second charger before the next budget is set, and weigh it against the cost of keeping the diesel vessel in reserve.',
              'analysis',
            ),
          ],
        ],
      },
    ]
    blocks.push(...section)
    written += wordsIn(section)
  }

  const cited = new Map(citations.map(({ source, name }) => [source, name]))
  const report: Report = {
    title: 'Should the harbour replace its remaining diesel ferries?',
    blocks,
    citations,
    writtenBy: 'example-model',
    draftNumber: 2,
    notes: ['One web search was blocked, so recent news may be missing.'],
    coverage: [
      ...[...cited].map(([source, name]) => ({ source, name, state: 'cited' as const, reason: null })),
      { source: '/research/survey.txt', name: 'survey.txt', state: 'read', reason: null },
      { source: '/research/launch.mp4', name: 'launch.mp4', state: 'skipped', reason: 'Footnote does not read video.' },
      {
        source: '/research/tender.pdf',
        name: 'tender.pdf',
        state: 'unreadable',
        reason: 'It is locked with a password.',
      },
    ],
  }
  return { report, texts }
}

/** `**strong**`, `*emphasis*`, `` `code` `` and `$maths$` become spans. */
export function sentence(text: string, verdict: Verdict | null, citations: number[] = []): Sentence {
  const spans = text.split(/(\*\*.+?\*\*|\*.+?\*|`.+?`|\$.+?\$)/).flatMap((part, index): Span[] => {
    if (index % 2 === 0) return part === '' ? [] : [{ text: part, style: 'plain' }]
    if (part.startsWith('**')) return [{ text: part.slice(2, -2), style: 'strong' }]
    return [{ text: part.slice(1, -1), style: part[0] === '*' ? 'emphasis' : part[0] === '`' ? 'code' : 'math' }]
  })
  const judge = verdict === null ? null : verdict === 'quoted' || verdict === 'uncited' ? 'code' : 'model'
  return { spans, citations, verdict, reason: null, judge }
}

function heading(level: 2 | 3, text: string): Block {
  return { type: 'heading', level, text }
}

function paragraph(...sentences: Sentence[]): Block {
  return { type: 'paragraph', sentences }
}
