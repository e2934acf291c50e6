// Usage: package.js [--dir]. Builds this platform's installer in dist/ or, with --dir, only the unpacked app.
import { statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { CONFIG } from '../packaging/config.js'
import { nodeEnvironment, wantedVersion } from './setup/electron.js'
import { ROOT } from './setup/paths.js'
import { isOnPath, runQuietly } from './setup/processes.js'
import { runScript, say } from './setup/script.js'
import { setUp } from './setup/set-up.js'

/** @typedef {import('electron-builder').CliOptions} Options */

/**
 * @param {Options} options
 * @returns {Promise<string[]>} The files made.
 */
async function build(options) {
  // Not there until set-up has installed it.
  const builder = await import('electron-builder')
  // It changes the configuration that it is given.
  return builder.build({ ...structuredClone(options), projectDir: ROOT, publish: 'never' })
}

/**
 * electron-builder downloads fpm to make a .deb. Where it cannot, dpkg-deb does fpm's part.
 * @param {Options} options
 * @returns {Promise<string[]>}
 */
async function buildDeb(options) {
  await build({ ...options, dir: true })
  const unpacked = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`
  const deb = { ...options, prepackaged: join(ROOT, 'dist', unpacked) }
  try {
    return await build(deb)
  } catch (error) {
    if (!isOnPath('dpkg-deb')) throw error
    say(`fpm could not be used (${String(error).split('\n')[0]}). Using dpkg-deb…`)
    process.env.CUSTOM_FPM_PATH = join(ROOT, 'packaging/linux/fpm-with-dpkg.js')
    return build(deb)
  }
}

await runScript(async () => {
  const args = process.argv.slice(2)
  if (args.some((arg) => arg !== '--dir')) {
    say('Usage: npm run package [-- --dir]')
    return 2
  }
  const { folder, executable } = await setUp()
  const electronVersion = runQuietly('Electron does not start.', executable, ['-p', 'process.versions.electron'], {
    env: nodeEnvironment(),
  }).trim()

  const options = { config: { ...CONFIG, electronDist: folder, electronVersion }, dir: args.length > 0 }
  const files = await (process.platform === 'linux' && !options.dir ? buildDeb(options) : build(options))
  for (const file of files) say(`${relative(ROOT, file)}  ${Math.round(statSync(file).size / 1e6)} MB`)
  if (electronVersion !== wantedVersion()) {
    say(`This holds Electron ${electronVersion} in place of ${wantedVersion()}. Test with it, but do not hand it out.`)
  }
  return 0
})
