import { strFromU8, unzipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { prepared, reportCiting, STYLES } from '@testing/export'
import { sentence } from '@testing/long-report'
import { WRITERS } from '.'

async function textOf(format, report, options) {
  const content = await (await WRITERS[format]()).render(prepared(report, options))
  if (typeof content === 'string') return content
  const files = unzipSync(content)
  return ['document', 'footnotes']
    .map((name) => strFromU8(files[`word/${name}.xml`]))
    .join('')
    .replaceAll('\u00A0', ' ')
}

describe.each(['md', 'html', 'docx'].flatMap((format) => STYLES.map((style) => [format, style])))(
  '%s, %s',
  (format, style) => {
    const doubt = { ...sentence('Costs halved.', 'partly', [1]), reason: 'It says a third.' }
    const accepted = { ...sentence('Nobody minds.', 'unsupported', [1]), review: 'accepted' }
    const report = reportCiting(
      [{ quote: '費用は三割減った' }],
      [{ type: 'table', header: ['A'], rows: [[[doubt], [accepted]]] }],
    )

    test('keeps flags and their reasons, quietly where the user accepted the doubt', async () => {
      const text = await textOf(format, report, { style })
      for (const part of ['[⚠ partly supported]', 'It says a third.', '[unsupported, accepted on review]'])
        expect(text).toContain(part)
      expect(text).not.toContain('⚠ unsupported')
    })

    test('gives quotes only when asked, and never a full path', async () => {
      expect(await textOf(format, report, { style, quotes: true })).toContain('費用は三割減った')
      expect(await textOf(format, report, { style, quotes: false })).not.toMatch(/費用|\/home\/me/)
    })
  },
)
