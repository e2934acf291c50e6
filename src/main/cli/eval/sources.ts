import type { Suite } from '../../frontends/cli/eval/suite'
import type { RunOptions } from '../../frontends/cli/start-run'
import { isWithin } from '../../platform/paths'
import { UsageError } from '../exit'
import { corpusFolderIn } from './corpus'

type Sources = Pick<RunOptions, 'folder' | 'file' | 'web'>

/** A suite that brings its own documents is about those alone, unless the options add to them. */
export function sourcesOf(suite: Suite, typed: Sources, out: string): Sources {
  const own = suite.corpus ? corpusFolderIn(out, suite.corpus) : suite.folder
  if (own !== null && typed.folder !== undefined)
    throw new UsageError('This suite brings its own documents. Leave out --folder, or add yours with --file.')

  const around = [typed.folder, suite.folder, ...(typed.file ?? [])].find((folder) => folder && isWithin(out, folder))
  if (around)
    throw new UsageError(
      `The results would be written inside ${around}, and then be researched too. Choose another place with --out.`,
    )
  return own === null ? typed : { folder: own, web: typed.web ?? false }
}
