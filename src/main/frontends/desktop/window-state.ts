import { readFileSync } from 'node:fs'
import { z } from 'zod'
import { writePrivateFile } from '../../platform/files'

const boundsSchema = z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() })
export type Bounds = z.infer<typeof boundsSchema>

const stateSchema = z.object({
  bounds: boundsSchema.nullable().catch(null),
  isMaximized: z.boolean().catch(false),
  zoom: z.number().min(0.5).max(2).catch(1),
  /** A copy of the setting, which is needed before the database is open. */
  theme: z.enum(['system', 'light', 'dark']).catch('system'),
})
export type WindowState = z.infer<typeof stateSchema>

/** The schema is used once, and the window would wait while it was compiled. */
const UNCOMPILED = { jitless: true }
const FIRST_SIZE = { width: 1440, height: 900 }

/** Whatever is missing or damaged gets its default. */
export function loadWindowState(path: string): WindowState {
  try {
    return stateSchema.parse(JSON.parse(readFileSync(path, 'utf8')), UNCOMPILED)
  } catch {
    return stateSchema.parse({}, UNCOMPILED)
  }
}

export function saveWindowState(path: string, state: WindowState): void {
  writePrivateFile(path, JSON.stringify(state))
}

/** Wholly on the screen that holds most of it, or else in the middle of the primary one. */
export function placeOnScreen(saved: Bounds | null, primary: Bounds, screens: Bounds[]): Bounds {
  const overlaps = screens.map((screen) => (saved ? overlapOf(saved, screen) : 0))
  const most = Math.max(0, ...overlaps)
  const screen = (most > 0 && screens[overlaps.indexOf(most)]) || primary
  const width = Math.min((saved ?? FIRST_SIZE).width, screen.width)
  const height = Math.min((saved ?? FIRST_SIZE).height, screen.height)
  const along = (axis: 'x' | 'y', room: number): number =>
    screen[axis] + (saved && most > 0 ? Math.min(Math.max(saved[axis] - screen[axis], 0), room) : Math.floor(room / 2))
  return { x: along('x', screen.width - width), y: along('y', screen.height - height), width, height }
}

function overlapOf(a: Bounds, b: Bounds): number {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y)
  return Math.max(0, across) * Math.max(0, down)
}
