import { shorten } from '@shared/format/words'
import { CHANGE_LABELS } from '@shared/refresh/change'
import { byGravity, summariseRefresh, summariseSources, type Change, type ComparedPassage, type Refresh } from '@shared/refresh/schema'
import { oneLine, placeOf, wrap, type Screen, type Style } from '../../frontends/cli/terminal/text'

const MAX_QUOTE_LENGTH = 300
const STYLES: Record<Change['kind'], Style> = {
  contradicted: 'red',
  changed: 'yellow',
  gone: 'yellow',
  new: 'green',
  unreached: 'dim',
}

export function renderRefresh(refresh: Refresh, screen: Screen): string {
  const summary = `${screen.paint('bold', summariseRefresh(refresh))}\n${screen.paint('dim', summariseSources(refresh))}`
  return `\n${[wrap(summary, screen.width), ...byGravity(refresh).map((change) => renderChange(change, screen))].join('\n\n')}`
}

function renderChange({ kind, reason, was, now, before, after }: Change, screen: Screen): string {
  const line = (label: string, text: string): string =>
    wrap(oneLine(text), screen.width, screen.paint('dim', `  ${label.padEnd(8)}`))
  // A quote is its own passage, and once is enough.
  const passages = (label: string, all: ComparedPassage[]): string[] =>
    all
      .filter(({ quote }) => quote !== was && quote !== now)
      .map((passage) =>
        line(label, `“${shorten(passage.quote, MAX_QUOTE_LENGTH)}” (${placeOf(passage.name, passage)})`),
      )
  const names = [...new Set([...before, ...after].map(({ name }) => name))].join(', ')
  return [
    wrap(
      `${screen.paint(STYLES[kind], CHANGE_LABELS[kind])} ${screen.paint('dim', oneLine(`· ${names}`))}`,
      screen.width,
    ),
    ...(was === null ? [] : [line(was === now ? 'Claim' : 'Was', was)]),
    ...(now === null || now === was ? [] : [line('Now', now)]),
    ...(reason === null ? [] : [line('Why', reason)]),
    ...passages('Before', before),
    ...passages('After', after),
  ].join('\n')
}
