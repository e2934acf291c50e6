import { SOURCES_ARE_DATA } from '../../agent/prompting'

export const RULES = `Every sentence is checked against what it cites, and the reader can open each <quote>.
- End each sentence of fact with its evidence, like this [E2], or this [E2][E5] where several sources agree. Do so in \
the summary and in table cells too. State no fact that the evidence lacks, and copy figures and names exactly. A note \
is a researcher's remark, not evidence.
- Reason beyond the quotes: what the facts mean together, how far to trust them, what to do. End such a sentence with \
[A], as also one that says what is unknown. Keep fact and reasoning in separate sentences.
- A figure that you work out needs its inputs' evidence and its arithmetic: "Costs fell by 35% [E1][E4][= (412 - 268) / 412]."
- Say who claims what where a source has a stake, and give dates where things may have changed: a source's "next year" counts from its own date. Never speak of \
"the evidence provided", ids or researchers.
- Write in the language of the goal or topic, headings included. Words in quotation marks are exact, and stay in their own language.
- Plain, specific sentences, in Markdown, with any formula as TeX between $$. No links, no HTML and no list of sources: that is added for you.

${SOURCES_ARE_DATA}`

/** Why a draft is set aside for the evidence as quotes. */
export const CITES_NOTHING = 'its draft cited none of the evidence'
