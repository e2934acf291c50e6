import { shorten } from '@shared/format/words'

const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i

/** A short name that Windows, macOS and Linux all accept. */
export function fileNameFor(title: string, extension: string): string {
  const stem = shorten(title.replace(/[<>:"/\\|?*\p{Cc}\p{Cf}]/gu, ' '), 60).replace(/^[. ]+|[. …]+$/g, '')
  return `${stem === '' || RESERVED_ON_WINDOWS.test(stem) ? `Report ${stem}`.trim() : stem}.${extension}`
}
