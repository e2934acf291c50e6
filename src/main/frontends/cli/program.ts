import { Command, CommanderError, Option } from 'commander'
import { exportFormatSchema, exportOptionsSchema, USUAL_EXPORT } from '@shared/contract/export'
import { messageOf, UserError } from '@shared/errors'
import { version } from '../../../../package.json'
import { collect, collectPaths, parseCount, parseDollars, parsePages, parsePath, parseSeconds } from './option-parsers'
import { commandLine, EXIT, isClosedPipe, printJson, tell, UsageError, type ExitStatus } from './output'
import { addRunCommands, THREAD, withReadingOptions, withRunOptions, withZotero, type Lazily } from './run-commands'

const IN_FILES = 'only in this file, subfolder or glob, relative to the folder; may be repeated'

export async function runProgram(args: string[]): Promise<ExitStatus> {
  let status: ExitStatus = EXIT.done
  try {
    await defineProgram((result) => (status = result)).parseAsync(args, { from: 'user' })
    return status
  } catch (error) {
    return reportFailure(error, args.includes('--json'))
  }
}

function defineProgram(onStatus: (status: ExitStatus) => void): Command {
  const program = new Command('footnote')
    .description(
      'Research your documents and the web, with citations that open the exact passage.\nWith no command, opens the window.',
    )
    .version(version)
    .option('--json', 'print only JSON on standard output')
    .option('--env <file>', 'read Footnote’s variables from that file', parsePath)
    .hook('preAction', (command) => useEnvFile(command.opts<{ env?: string }>().env))
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text) => tell(text.trimEnd()) })
    .showHelpAfterError(`See: ${commandLine('--help')}`)
    .addHelpText('after', '\nExit status: 0 done, 1 failed, 2 wrong usage, 3 waiting for an answer.')
    .exitOverride()

  /** Each command loads only when it runs, so that `--help` and `read` do not wait for the graph. */
  const lazily: Lazily = (load) =>
    async function (this: Command): Promise<void> {
      const command = await load()
      onStatus(await command(...([...this.processedArgs, this.optsWithGlobals()] as never[])))
    }

  addRunCommands(program, lazily)

  program
    .command('threads')
    .description('list the threads, latest first')
    .action(lazily(async () => (await import('./commands/threads')).listThreads))

  addProjectCommands(program.command('projects'), lazily)

  program
    .command('show')
    .description('print a thread’s latest result')
    .argument('<thread>', THREAD)
    .action(lazily(async () => (await import('./commands/threads')).showThread))

  program
    .command('delete')
    .description('remove a thread')
    .argument('<thread>', THREAD)
    .action(lazily(async () => (await import('./commands/threads')).deleteThread))

  program
    .command('export')
    .description('write a thread’s latest result to a file')
    .argument('<thread>', THREAD)
    .option('--report', 'its latest report, though an answer or an article has followed')
    .option('--out <file>', 'the file to write', parsePath)
    .addOption(
      new Option('--out-dir <dir>', 'write it there, named by its title or slug').argParser(parsePath).conflicts('out'),
    )
    .addOption(
      new Option('--format <format>', 'the kind of file, if its name does not say').choices(exportFormatSchema.options),
    )
    .option('--clean', 'the copy for sending: no verdicts, quotes or coverage')
    .addOption(
      new Option('--review', 'the copy with those, which is the default except for an article').conflicts('clean'),
    )
    .addOption(
      new Option('--style <style>', 'how to cite')
        .choices(exportOptionsSchema.shape.style.options)
        .default(USUAL_EXPORT.style),
    )
    .option('--quotes', 'give the words of every cited passage', USUAL_EXPORT.quotes)
    .option('--no-quotes', 'leave them out')
    .addOption(
      new Option('--paper <size>', 'for pdf and docx')
        .choices(exportOptionsSchema.shape.paper.options)
        .default(USUAL_EXPORT.paper),
    )
    .action(lazily(async () => (await import('./commands/export')).run))

  withReadingOptions(program.command('read'))
    .description('print the text of files or web pages as Footnote reads it')
    .argument('<file-or-url...>', 'documents, scans or spreadsheets, or their web addresses')
    .option('--pages <A-B>', 'only these pages, such as 3-7 or 3', parsePages)
    .option('--password <password>', 'for a locked PDF')
    .option('--include <part>', 'read this hidden sheet or other part too; may be repeated', collect)
    .action(lazily(async () => (await import('./commands/read')).run))

  program
    .command('include')
    .description('have a file’s hidden sheets, slides or text read; with no part, list them')
    .argument('<file>', 'a file that you research, in a folder or by itself', parsePath)
    .argument('[part...]', 'a sheet’s name, "slide 3" or "hidden text"')
    .option('--all', 'every hidden part that it has now')
    .option('--undo', 'leave the parts out again, or all of them')
    .action(lazily(async () => (await import('./commands/include')).run))

  withSourceOptions(program.command('search'), 'the folder to search')
    .description('index a folder and print its best passages')
    .argument('[query]', 'what to look for, in quotes')
    .option('--queries <file>', 'many queries: one {"_id", "text"} of JSON a line', parsePath)
    .option('-k <count>', 'how many passages for each query', parseCount, 10)
    .option('--in <name>', IN_FILES, collect)
    .action(lazily(async () => (await import('./commands/search')).search))

  withSourceOptions(program.command('find'), 'the folder to look in')
    .description('list and count every place where a word or phrase stands')
    .argument('<text>', 'the exact words, in quotes; case and line breaks are ignored')
    .option('--in <name>', IN_FILES, collect)
    .action(lazily(async () => (await import('./commands/search')).find))

  withSourceOptions(program.command('query'), 'the folder whose files to use')
    .description('run one SELECT over sheets and the tables of documents; with no SQL, list them')
    .argument('[sql]', 'in SQLite’s dialect, in quotes')
    .option('--file <path>', 'a file to use; may be repeated', collectPaths)
    .action(lazily(async () => (await import('./commands/query')).run))

  withSourceOptions(program.command('mcp'), 'a folder that it may read; may be repeated', collectPaths)
    .description('serve your documents to another assistant, over MCP on standard input and output')
    .option('--web', 'let its research use the web')
    .option('--max-cost <usd>', 'let it use a paid model, for this many dollars in all while it runs', parseDollars)
    .action(lazily(async () => (await import('./commands/mcp')).run))

  program
    .command('forget')
    .description('remove the saved text of a file or a folder; your own copy is untouched')
    .argument('<path>', 'a folder of the library, or a file that Footnote has read', parsePath)
    .option('--undo', 'let Footnote read it again')
    .action(lazily(async () => (await import('./commands/forget')).run))

  program
    .command('backup')
    .description('write your threads, library and settings to one file, without keys')
    .requiredOption('--out <file>', 'the file to write', parsePath)
    .action(lazily(async () => (await import('./commands/backup')).backUp))

  program
    .command('restore')
    .description('replace your work with a backup; what was there is set aside')
    .argument('<file>', 'a backup, or a copy of the database', parsePath)
    .action(lazily(async () => (await import('./commands/backup')).restoreBackup))

  program
    .command('check')
    .description('judge whether passages support claims')
    .requiredOption('--pairs <file>', 'one {"id", "claim", "evidence"} of JSON a line', parsePath)
    .action(lazily(async () => (await import('./commands/check')).run))

  withRunOptions(program.command('eval'))
    .description('research each task of a suite and score the reports')
    .argument('[suite]', 'a JSONL file of tasks, or its folder; the built-in suite if left out', parsePath)
    .option('--limit <count>', 'only the first so many tasks', parseCount)
    .option('--delay <seconds>', 'how long to wait between tasks', parseSeconds, 0)
    .option('--out <dir>', 'where the results go (default: ./footnote-eval)', parsePath)
    .addHelpText('after', '\nThe cap is for the whole suite, its judge included. Run the command again to go on.')
    .action(lazily(async () => (await import('./commands/eval')).run))

  program
    .command('doctor')
    .description('show what is set up, and test the models that a run would use')
    .action(lazily(async () => (await import('./commands/doctor')).run))

  for (const command of program.commands) command.showHelpAfterError(`See: ${commandLine(`${command.name()} --help`)}`)
  return program
}

/** The options that `selectionOf` reads. */
function withSourceOptions(
  command: Command,
  folder: string,
  parseFolder: (value: string) => unknown = parsePath,
): Command {
  return withZotero(withReadingOptions(command))
    .option('--folder <dir>', folder, parseFolder)
    .option('--project <name>', 'the project whose sources to use')
}

function addProjectCommands(projects: Command, lazily: Lazily): void {
  const load = (): Promise<typeof import('./commands/projects')> => import('./commands/projects')
  const withChanges = (command: Command): Command =>
    withZotero(command)
      .argument('<name>', 'the project’s name')
      .option('--instructions <text>', 'what every report, answer and article in it should follow')
      .option('--folder <dir>', 'add this folder; may be repeated', collectPaths)
      .option('--file <path>', 'add this file; may be repeated', collectPaths)
      .option('--page <url>', 'fetch this web page and save it; may be repeated', collect)

  projects
    .description('list the projects; or create, change or delete one')
    .action(lazily(async () => (await load()).list))

  withChanges(projects.command('create'))
    .description('make a project')
    .action(lazily(async () => (await load()).create))

  withChanges(projects.command('change'))
    .description('change a project’s name, instructions or sources')
    .option('--name <name>', 'its new name')
    .option('--remove <path-or-url>', 'take this source out; may be repeated', collect)
    .action(lazily(async () => (await load()).change))

  projects
    .command('move')
    .description('move a thread into a project; with no name, out of its project')
    .argument('<thread>', THREAD)
    .argument('[name]', 'the project’s name')
    .action(lazily(async () => (await load()).move))

  projects
    .command('delete')
    .description('say what deleting a project erases; with --yes, erase it')
    .argument('<name>', 'the project’s name')
    .option('-y, --yes', 'go ahead')
    .action(lazily(async () => (await load()).remove))
}

/** A command that is suggested later names the file too, or it would run with another model or data folder. */
function useEnvFile(path: string | undefined): void {
  if (path === undefined) return
  const quoted = process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`
  process.env.FOOTNOTE_ENV = path
  process.env.FOOTNOTE_INVOCATION = commandLine(`--env ${/^[\w./:-]+$/.test(path) ? path : quoted}`)
}

async function reportFailure(error: unknown, json: boolean): Promise<ExitStatus> {
  if (isClosedPipe(error)) return EXIT.done
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done

  const message = describeFailure(error)
  if (!(error instanceof CommanderError)) tell(message)
  // Standard output may be the very thing that failed.
  if (json) await printJson({ error: message }).catch(() => {})
  return error instanceof CommanderError || error instanceof UsageError ? EXIT.usage : EXIT.failed
}

function describeFailure(error: unknown): string {
  if (error instanceof UserError) return error.message
  if (!(error instanceof CommanderError)) return `Footnote failed unexpectedly: ${messageOf(error)}`
  return error.code === 'commander.help' ? 'No command was given.' : error.message.replace(/^error: /, '')
}
