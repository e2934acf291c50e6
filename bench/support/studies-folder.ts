import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { makePdf } from '@testing/pdf'
import { studyOf } from '@testing/studies'
import { scratchFolder } from './data'

/** Made-up studies of naps, every other one a PDF. */
export async function studiesFolder(count: number): Promise<string> {
  const folder = scratchFolder()
  for (let study = 0; study < count; study++) {
    if (study % 2 === 0) writeFileSync(join(folder, `${study}.pdf`), await makePdf([studyOf(study)]))
    else writeFileSync(join(folder, `${study}.md`), studyOf(study))
  }
  return folder
}
