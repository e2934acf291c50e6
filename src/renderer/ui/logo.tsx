import type { ReactElement } from 'react'

/** An asterisk: the first mark in the old order of footnote signs. */
export function Logo({ size }: { size: number }): ReactElement {
  return (
    <svg width={size} height={size} viewBox="0 0 24 24" aria-hidden>
      <rect width="24" height="24" rx="6" fill="var(--accent-fill)" />
      <path
        d="M12 6.5v11M7.2 9.25l9.6 5.5M7.2 14.75l9.6-5.5"
        stroke="var(--on-fill)"
        strokeWidth="2"
        strokeLinecap="round"
      />
    </svg>
  )
}
