import { Files, Globe, GraduationCap, type LucideIcon } from 'lucide-react'
import type { Reach } from '@shared/depth'

export const REACHES: { name: keyof Reach; label: string; meaning: string; icon: LucideIcon }[] = [
  { name: 'documents', label: 'Documents', meaning: 'Your folder and files', icon: Files },
  { name: 'web', label: 'Web', meaning: 'Web pages, Wikipedia, and links in your question', icon: Globe },
  { name: 'scholarly', label: 'Scholarly', meaning: 'Papers from arXiv, OpenAlex and Europe PMC', icon: GraduationCap },
]
