/** The search engines whose key can be saved in Settings, by the engine's name. */
export const SEARCH_KEYS = [
  { name: 'tavily', variable: 'TAVILY_API_KEY', label: 'Tavily key', hint: 'Optional. Raises Tavily’s limits.' },
  { name: 'brave', variable: 'BRAVE_API_KEY', label: 'Brave key', hint: 'Optional. Adds Brave Search.' },
  {
    name: 'openalex',
    variable: 'OPENALEX_API_KEY',
    label: 'OpenAlex key',
    hint: 'Optional. Allows more scholarly searches.',
  },
] as const
