import { arxiv } from './arxiv'
import { brave } from './brave'
import { duckduckgo } from './duckduckgo'
import type { Engine } from './engine'
import { europepmc } from './europepmc'
import { openalex } from './openalex'
import { searxng } from './searxng'
import { tavily } from './tavily'
import { wikipedia } from './wikipedia'

/** In their default order, except that those the user has set up come first. */
export const ENGINES: readonly Engine[] = [tavily, duckduckgo, brave, searxng, wikipedia, arxiv, openalex, europepmc]
