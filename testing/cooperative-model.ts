import type { ModelRequest, ScriptedReply } from './scripted-model'

/** Plays each role by rote from the request's text. It proves the mechanics, and says nothing of quality. */
export function cooperate(request: ModelRequest): ScriptedReply {
  switch (request.role) {
    case 'clarify':
      return { json: { question: null } }
    case 'brief':
      return { json: { goal: tagged('question', request)[0], questions: tagged('feedback', request) } }
    case 'analyst':
      return analyse(request)
    case 'writer':
      return { text: write(request) }
  }
}

export function tagged(tag: string, { text }: ModelRequest): string[] {
  return [...text.matchAll(new RegExp(`<${tag}>([\\s\\S]*?)</${tag}>`, 'g'))].map((match) => match[1]?.trim() ?? '')
}

/** The numbered sentences that the model has been shown. */
export function sentencesIn({ text }: ModelRequest): { number: number; text: string }[] {
  return [...text.matchAll(/<s(\d+)>([^<]*)/g)].map((match) => ({
    number: Number(match[1]),
    text: match[2]?.trim() ?? '',
  }))
}

/** The evidence that the writer has been given. */
export function evidenceIn({ text }: ModelRequest): { alias: string; quote: string }[] {
  return [...text.matchAll(/<evidence id="(E\d+)"[\s\S]*?<quote>([\s\S]*?)<\/quote>/g)].map((match) => ({
    alias: match[1] ?? '',
    quote: match[2] ?? '',
  }))
}

/** Searches once, records the sentences that share most words with the goal, and stops. */
function analyse(request: ModelRequest): ScriptedReply {
  const goal = tagged('goal', request)[0] ?? ''
  if (request.turn === 0) return { tools: [{ name: 'search', args: { query: goal } }] }
  if (request.turn > 1) return { text: 'That is all that the documents hold.' }
  const wanted = new Set(goal.toLowerCase().match(/\p{L}{4,}/gu))
  const findings = sentencesIn(request)
    .map(({ number, text }) => ({
      number,
      shared: new Set(
        text
          .toLowerCase()
          .match(/\p{L}+/gu)
          ?.filter((word) => wanted.has(word)),
      ),
    }))
    .filter(({ shared }) => shared.size >= Math.min(2, wanted.size))
    .toSorted((a, b) => b.shared.size - a.shared.size)
    .slice(0, 3)
    .map(({ number }) => ({ sentences: [number], note: 'Bears on the goal.' }))
  return { tools: [{ name: 'record_evidence', args: { findings } }] }
}

function write(request: ModelRequest): string {
  const claims = evidenceIn(request).map(({ alias, quote }) => {
    const claim = quote
      .replace(/\s+/g, ' ')
      .replace(/[.!?]+(?= |$)/g, ',')
      .replace(/,$/, '')
    return `One source reports: ${claim} [${alias}].`
  })
  const [first, ...rest] = claims
  const details = rest.length === 0 ? '' : `\n\n## Details\n\n${rest.map((claim) => `- ${claim}`).join('\n')}`
  return `# What the documents say\n\n${first}${details}\n`
}
