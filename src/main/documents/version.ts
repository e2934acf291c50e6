/** Raise this whenever the same bytes would yield other text, blocks or passages, so that files are read again. */
export const EXTRACTOR_VERSION = 13
