import { cooperate } from '../cooperative-model'
import type { Answer, WireRequest } from '../provider-servers'
import { describe, type Script, type WireBody } from '../scripted-model'

/** What the model says, before a provider puts it into its own form. */
export interface Said {
  text: string
  calls: { name: string; arguments: string }[]
}

/** Plays the model for a request that has been put into the shape of Chat Completions. */
export type Play = (body: WireBody) => Promise<Said>

/** One provider's side of the wire. It refuses what the real one is documented or reported to refuse. */
export type Dialect = (request: WireRequest, play: Play) => Promise<Answer>

export interface StrictProvider {
  behave: (request: WireRequest) => Promise<Answer>
  /** The message of every request that it turned down. */
  refused: string[]
}

export function strictProvider(dialect: Dialect, script: Script = () => undefined): StrictProvider {
  const refused: string[] = []
  const play: Play = async (body) => {
    const request = describe(body, undefined)
    const { text, json, tools = [] } = (await script(request)) ?? cooperate(request)
    return {
      text: text ?? (json === undefined ? '' : JSON.stringify(json)),
      calls: tools.map(({ name, args }) => ({ name, arguments: JSON.stringify(args) })),
    }
  }
  return {
    refused,
    async behave(request) {
      const answer = await dialect(request, play)
      if ((answer.status ?? 200) >= 400) refused.push(JSON.stringify(answer.body))
      return answer
    },
  }
}

export function unknownField(object: object, known: string): string | undefined {
  return Object.keys(object).find((name) => !known.split(' ').includes(name))
}
