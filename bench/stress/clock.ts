/** Takes over this process's wall clock, for `Host.now` and every library alike. Returns a way to set it off by so much. */
export function takeOverClock(): (offsetMs: number) => void {
  const realNow = Date.now
  let offsetMs = 0
  Date.now = () => realNow() + offsetMs
  globalThis.Date = new Proxy(Date, {
    construct: (real, args, subclass) => Reflect.construct(real, args.length > 0 ? args : [Date.now()], subclass),
  })
  return (ms) => void (offsetMs = ms)
}
