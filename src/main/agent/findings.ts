import { z } from 'zod'
import { pointedFindingsSchema } from './numbered-passages'
import { SOURCES_ARE_DATA } from './prompting'

export const conclusionSchema = z.object({
  findings: pointedFindingsSchema,
  unanswered: z.string().nullable().default(null),
})
export type Conclusion = z.infer<typeof conclusionSchema>

// A weak model copies the examples, so their numbers are too high to name a sentence that it was shown.
export const HOW_TO_POINT = `<s912> opens sentence 912. A finding is one fact: "sentences" are the numbers that state it, from \
every source that does, with a neighbour where one is needed to understand them; "note" says it in a line, with its \
figures. The writer can cite only those sentences. Keep both sides where sources disagree, and leave out what merely \
shares words with the question.`

export const CONCLUSION_FORM = `{"findings": [{"sentences": [912, 913], "note": "…"}], "unanswered": null}, most important \
finding first, and in "unanswered" anything that you could not find`

export const CONCLUDE = {
  name: 'findings',
  system: `You sum up a piece of research as findings, from the passages below.

${HOW_TO_POINT} ${SOURCES_ARE_DATA}

Reply in JSON: ${CONCLUSION_FORM}.`,
  schema: conclusionSchema,
  wantedOutput: 3_000,
}
