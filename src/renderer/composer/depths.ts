import { Gauge, Telescope, Zap, type LucideIcon } from 'lucide-react'
import type { Depth } from '@shared/runs/depth'

export const DEPTHS: Record<Depth, { label: string; meaning: string; icon: LucideIcon }> = {
  quick: { label: 'Quick', meaning: 'A short answer, with no brief and no critic.', icon: Zap },
  standard: { label: 'Standard', meaning: 'A brief, a few rounds of research and a critic.', icon: Gauge },
  deep: { label: 'Deep', meaning: 'More rounds and a longer report. Slower, and costs more.', icon: Telescope },
}
