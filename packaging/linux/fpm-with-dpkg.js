#!/usr/bin/env node
// Takes the arguments that electron-builder gives fpm, and makes the same .deb with dpkg-deb.
import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'

const ONE = /** @type {const} */ ({ type: 'string', default: '' })
const MANY = /** @type {const} */ ({ type: 'string', multiple: true })

// Strict, so that a setting which would be lost stops the build.
const { values: options, positionals: mappings } = parseArgs({
  allowPositionals: true,
  options: {
    'input-type': { ...ONE, short: 's' },
    'output-type': { ...ONE, short: 't' },
    force: { type: 'boolean' },
    package: ONE,
    name: ONE,
    version: ONE,
    iteration: ONE,
    architecture: ONE,
    description: ONE,
    category: ONE,
    maintainer: ONE,
    vendor: ONE,
    license: ONE,
    url: ONE,
    depends: { ...MANY, short: 'd' },
    'deb-recommends': MANY,
    'deb-priority': ONE,
    'deb-compression': ONE,
    'after-install': ONE,
    'after-remove': ONE,
  },
})

/**
 * @param {string} root
 * @returns {string}
 */
function controlFile(root) {
  const fields = {
    Package: options.name,
    Version: [options.version, options.iteration].filter(Boolean).join('-'),
    License: options.license,
    Vendor: options.vendor,
    Architecture: options.architecture,
    Maintainer: options.maintainer,
    'Installed-Size': Number.parseInt(execFileSync('du', ['-sk', root], { encoding: 'utf8' })),
    Depends: options.depends?.join(', '),
    Recommends: options['deb-recommends']?.join(', '),
    Section: options.category,
    Priority: options['deb-priority'],
    Homepage: options.url,
    Description: options.description,
  }
  return Object.entries(fields)
    .map(([name, value]) => (value ? `${name}: ${value}\n` : ''))
    .join('')
}

const root = mkdtempSync(join(tmpdir(), 'footnote-deb-'))
try {
  for (const mapping of mappings) {
    const split = mapping.lastIndexOf('=')
    cpSync(mapping.slice(0, split), join(root, mapping.slice(split + 1)), { recursive: true, verbatimSymlinks: true })
  }
  mkdirSync(join(root, 'DEBIAN'))
  writeFileSync(join(root, 'DEBIAN/control'), controlFile(root))
  for (const [name, script] of Object.entries({
    postinst: options['after-install'],
    postrm: options['after-remove'],
  })) {
    cpSync(script, join(root, 'DEBIAN', name))
    chmodSync(join(root, 'DEBIAN', name), 0o755)
  }
  // Whatever the builder's umask, every user may read the files and only root may change them.
  execFileSync('chmod', ['-R', 'u+w,go-w,a+rX', root])
  const compression = `-Z${options['deb-compression'].replace(/^gz$/, 'gzip')}`
  // The default level takes several minutes.
  execFileSync('dpkg-deb', ['--root-owner-group', compression, '-z1', '--build', root, options.package])
} finally {
  rmSync(root, { recursive: true, force: true })
}
