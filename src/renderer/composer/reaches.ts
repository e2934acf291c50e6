import { Files, Globe, GraduationCap, type LucideIcon } from 'lucide-react'
import type { Reach } from '@shared/runs/depth'

export const REACHES: { name: Exclude<keyof Reach, 'links'>; label: string; meaning: string; icon: LucideIcon }[] = [
  { name: 'documents', label: 'Documents', meaning: 'Your folder and files', icon: Files },
  { name: 'web', label: 'Web', meaning: 'Web pages and Wikipedia', icon: Globe },
  { name: 'scholarly', label: 'Scholarly', meaning: 'Papers from arXiv, OpenAlex and Europe PMC', icon: GraduationCap },
]
