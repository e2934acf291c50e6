import type { Database } from '../../store/database'
import type { Place } from '../../store/library/passages'
import { signsOf, signsOfSnapshots, snapshotsToEmbed, type Signs } from '../../store/library/vectors'

/** Beyond the largest library, so that what has been deleted does not pile up. */
const MOST_KEPT = 20_000

/**
 * Finds the passages whose vectors' signs agree most with a query's. A snapshot never changes, so once it is embedded
 * its signs stay in memory, 48 bytes a passage, where a scan is several times faster than in SQL.
 */
export class SignIndex {
  private readonly kept = new Map<string, Signs>()

  constructor(
    private readonly db: Database,
    readonly model: string,
  ) {}

  /** In no order. */
  nearest(vector: Float32Array, scope: string[], limit: number): Place[] {
    const snapshots = this.load(scope)
    const distances = distancesFrom(signsOf(vector), snapshots)
    // Distances are small whole numbers, so counting them finds the last one wanted without a sort.
    const counts = new Int32Array(vector.length + 1)
    for (const own of distances) counts[own] = (counts[own] ?? 0) + 1
    let farthest = 0
    let room = limit
    for (; (counts[farthest] ?? Infinity) < room; farthest++) room -= counts[farthest] ?? 0

    const places: Place[] = []
    let passage = 0
    for (const { snapshotId, starts } of snapshots) {
      for (const start of starts) {
        const own = distances[passage++] ?? 0
        if (own < farthest || (own === farthest && room-- > 0)) places.push({ snapshotId, start })
      }
    }
    return places
  }

  private load(scope: string[]): Signs[] {
    if (this.kept.size > MOST_KEPT) this.kept.clear()
    const ids = [...new Set(scope)]
    const unknown = ids.filter((id) => !this.kept.has(id))
    const unfinished = new Set(snapshotsToEmbed(this.db, this.model, unknown))
    const read = new Map(signsOfSnapshots(this.db, this.model, unknown).map((signs) => [signs.snapshotId, signs]))
    for (const [id, signs] of read) if (!unfinished.has(id)) this.kept.set(id, signs)
    return ids.flatMap((id) => this.kept.get(id) ?? read.get(id) ?? [])
  }
}

function distancesFrom(query: Int32Array, snapshots: Signs[]): Uint16Array {
  const distances = new Uint16Array(snapshots.reduce((sum, { starts }) => sum + starts.length, 0))
  let passage = 0
  for (const { signs } of snapshots) {
    for (let from = 0; from < signs.length; from += query.length) distances[passage++] = distance(query, signs, from)
  }
  return distances
}

/** How many bits differ, counted in pairs, then fours, then bytes. */
function distance(query: Int32Array, signs: Int32Array, from: number): number {
  let sum = 0
  for (let word = 0; word < query.length; word++) {
    let bits = (query[word] ?? 0) ^ (signs[from + word] ?? 0)
    bits -= (bits >>> 1) & 0x55555555
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333)
    sum += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24
  }
  return sum
}
