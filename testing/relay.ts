import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ModelRequest, Script, ScriptedReply } from './scripted-model'

const POLL_MS = 200
const TOOL_CALL = /^CALL (\w+) (.*)$/gm

/**
 * Lets a person play the model, to see what a prompt lacks or wastes. Each request is written to `NAME.request.txt`,
 * and answered once `NAME.reply.txt` exists. A reply is the model's text; a line `CALL tool {"arguments"}` calls a
 * tool. The name derives from the request, so a second run asks only for what has changed. A picture is a file
 * beside it, named on a line `PICTURE name`.
 */
export function relayThrough(folder: string): Script {
  mkdirSync(folder, { recursive: true })
  return async (request) => {
    const text = transcribe(request, folder)
    const stem = join(folder, `${request.role}-${digestOf(text)}`)
    writeFileSync(`${stem}.request.txt`, text)
    while (!existsSync(`${stem}.reply.txt`)) await sleep(POLL_MS, undefined, { ref: false })
    return replyIn(readFileSync(`${stem}.reply.txt`, 'utf8'))
  }
}

function transcribe({ body }: ModelRequest, folder: string): string {
  const tools = (body.tools ?? []).map((tool) => `=== tool\n${JSON.stringify(tool.function)}`)
  const messages = body.messages.map(({ role, content, images = [], tool_calls: calls = [] }) =>
    [
      `=== ${role}`,
      content,
      ...images.map((image) => `PICTURE ${save(image, folder)}`),
      ...calls.map((call) => `CALL ${call.function.name} ${call.function.arguments}`),
    ]
      .filter(Boolean)
      .join('\n'),
  )
  return `${[...tools, ...messages].join('\n\n')}\n`
}

function save(image: string, folder: string): string {
  const name = `picture-${digestOf(image)}.jpg`
  writeFileSync(join(folder, name), image, 'base64')
  return name
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 6)
}

function replyIn(text: string): ScriptedReply {
  const tools = [...text.matchAll(TOOL_CALL)].map(([, name = '', args]) => ({ name, args }))
  return { text: text.replace(TOOL_CALL, '').trim(), ...(tools.length > 0 && { tools }) }
}
