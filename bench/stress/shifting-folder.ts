import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, extname, join } from 'node:path'
import { makePdf } from '@testing/pdf'
import { studyOf } from '@testing/studies'
import { scratchFolder } from '../support/data'

const EXTENSIONS = ['.pdf', '.html', '.md', '.md', '.txt', '.txt', '.txt', '.txt', '.txt', '.txt']
const FILES_A_DIRECTORY = 50

/** A folder of made-up studies that keeps changing, and knows what it holds. */
export class ShiftingFolder {
  readonly path = scratchFolder()
  /** For each file, a word that only its present content has. */
  readonly marks = new Map<string, string>()
  /** The files that have been there from the start under their first name. */
  readonly lasting = new Set<string>()
  changes = 0
  private written = 0

  constructor(private readonly random: (below: number) => number) {}

  async fill(count: number): Promise<void> {
    for (let index = 0; index < count; index++) {
      const name = `${index}${EXTENSIONS[index % EXTENSIONS.length]}`
      const file = join(this.path, `${Math.floor(index / FILES_A_DIRECTORY)}`, name)
      await this.write(file)
      this.lasting.add(file)
    }
  }

  async change(): Promise<void> {
    const file = [...this.marks.keys()][this.random(this.marks.size)] ?? ''
    const directory = dirname(file)
    const fresh = join(directory, `new-${++this.changes}${extname(file)}`)
    const dice = this.random(40)
    if (dice < 16) await this.write(file)
    else if (dice < 22) await this.write(fresh)
    else if (dice < 31) this.move(file, fresh)
    else if (dice < 39) this.move(file, null)
    else this.move(directory, join(this.path, `moved-${this.changes}`))
  }

  /** A file or a directory. Null deletes it. */
  private move(from: string, to: string | null): void {
    if (to === null) rmSync(from)
    else renameSync(from, to)
    for (const [file, mark] of new Map(this.marks)) {
      if (file !== from && dirname(file) !== from) continue
      this.marks.delete(file)
      this.lasting.delete(file)
      if (to !== null) this.marks.set(file.replace(from, to), mark)
    }
  }

  private async write(file: string): Promise<void> {
    const mark = `mark${++this.written}x`
    const text = `${studyOf(this.written)}\n\nIt is filed as ${mark}.`
    const html = `<!doctype html><p>${text.replaceAll('\n\n', '<p>')}`
    const content = extname(file) === '.pdf' ? await makePdf([text]) : extname(file) === '.html' ? html : text
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content)
    this.marks.set(file, mark)
  }
}
