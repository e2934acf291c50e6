import robotsParser from 'robots-parser'
import { Refusal } from './policy'
import { type Incoming, ROBOT_NAME } from './transport'

/** RFC 9309 asks for at least 500 KiB to be read. */
const MOST_BYTES = 512 * 1024

export interface RobotRules {
  allows(url: URL): boolean
  crawlDelayMs: number
}

export const NO_RULES: RobotRules = { allows: () => true, crawlDelayMs: 0 }

/** As RFC 9309 has it, a missing file allows everything and a failing server nothing. */
export async function readRobots(origin: string, incoming: Incoming): Promise<RobotRules> {
  const { status } = incoming
  if (status >= 500 || status === 429) {
    throw new Refusal(
      `The site’s robots.txt could not be read (HTTP ${status}), so it was left alone. Try again later.`,
    )
  }
  if (status >= 300) return NO_RULES
  const { bytes } = await incoming.read(MOST_BYTES)
  const robots = robotsParser(`${origin}/robots.txt`, new TextDecoder().decode(bytes))
  return {
    allows: (url) => robots.isAllowed(url.href, ROBOT_NAME) !== false,
    crawlDelayMs: Math.max(0, robots.getCrawlDelay(ROBOT_NAME) ?? 0) * 1000,
  }
}
