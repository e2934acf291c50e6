import type { Output } from '@shared/contract/ipc'
import type { Thread } from '@shared/contract/threads'
import { UserError } from '@shared/errors'
import { countOf } from '@shared/format/words'
import { call, pathOf } from '../bridge/client'
import { baseNameOf } from '../ui/base-name'
import { attach } from './attach'
import { changeUnsent, unsentOf } from './unsent-store'

const MAX_PROBLEMS_NAMED = 3

// Each of these adds what is usable, then rejects with a message about the rest.
// A folder joins the library at once, so that it is indexed while the user types.

export async function chooseFolder(thread: Thread | null): Promise<void> {
  const path = await call('pickFolder', undefined)
  if (path === null) return
  const problems = problemsOf(await call('inspectPaths', { paths: [path] }))
  refuse(problems)
  const threadId = thread?.threadId ?? null
  if (path !== unsentOf(threadId).folder) changeUnsent(threadId, { folder: path, picked: null })
  await call('addFolder', { folder: path })
}

export async function chooseFiles(thread: Thread | null): Promise<void> {
  refuse(await addPaths(thread, await call('pickFiles', undefined)))
}

export async function addDropped(thread: Thread | null, files: File[]): Promise<void> {
  const notOnDisk = files
    .filter((file) => pathOf(file) === '')
    .map((file) => `${file.name} is not a file on this computer. Save it first, then drop it.`)
  const paths = files.map(pathOf).filter((path) => path !== '')
  refuse([...notOnDisk, ...(await addPaths(thread, paths))])
}

async function addPaths(thread: Thread | null, paths: string[]): Promise<string[]> {
  const inspected = await call('inspectPaths', { paths })
  const threadId = thread?.threadId ?? null
  const before = unsentOf(threadId)
  const { folder, files } = attach(before, thread?.folder ?? null, inspected)
  changeUnsent(threadId, { folder, files })
  if (folder !== null && folder !== before.folder) await call('addFolder', { folder })
  return problemsOf(inspected)
}

function problemsOf(inspected: Output<'inspectPaths'>): string[] {
  return inspected.flatMap(({ path, problem }) => {
    if (problem === null) return []
    const name = baseNameOf(path)
    return problem.includes(name) ? problem : `${name}: ${problem}`
  })
}

function refuse(problems: string[]): void {
  if (problems.length === 0) return
  const unnamed = problems.length - MAX_PROBLEMS_NAMED
  const rest = unnamed > 0 ? [`${countOf(unnamed, 'other')} could not be added either.`] : []
  throw new UserError([...problems.slice(0, MAX_PROBLEMS_NAMED), ...rest].join('\n'))
}
