export function pageWordOf(format: string): string {
  return format === 'pptx' || format === 'odp' ? 'Slide' : 'Page'
}
