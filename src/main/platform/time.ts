/** In place of `AbortSignal.timeout`: Node never frees what `AbortSignal.any` makes of that, if it is aborted sooner. */
export function timeLimit(ms: number): AbortSignal {
  const controller = new AbortController()
  setTimeout(() => controller.abort(new DOMException('It took too long.', 'TimeoutError')), ms).unref()
  return controller.signal
}
