import type { Archive } from '../zip/archive'
import { propertiesOf, type Properties } from '../zip/properties'
import { openPart, type Part } from './part'

/** The part that holds or lists the content, and what the file says of itself. */
export function openPackage(archive: Archive): Properties & { main: Part } {
  const whole = openPart(archive, '')
  const [main] = whole.related('officeDocument')
  if (!main) throw new Error('its main part is missing')
  return { main, ...propertiesOf(whole.related('core-properties')[0]?.parse()) }
}
