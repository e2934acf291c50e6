import { getCACertificates, setDefaultCACertificates } from 'node:tls'

/**
 * Node knows only its own list of authorities, and a company that inspects traffic installs its certificate in the
 * system's. Reading that takes a tenth of a second, so it waits for the first secure request.
 */
export function trustSystemCertificates(): void {
  try {
    setDefaultCACertificates([...getCACertificates('default'), ...getCACertificates('system')])
  } catch {
    // One that cannot be parsed leaves Node's list as it was.
  }
}
