import './bridge/first-call'
// Before any schema, since they read zod's configuration as they are built.
import './bridge/configure-zod'
import './styles/base.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { App } from './app/app'
import { ErrorBoundary } from './app/error-boundary'
import { attempt } from './app/toast-store'
import { keepUnsent } from './composer/unsent-store'
import { lookForDamage } from './data/damage-store'
import { refreshBuiltins } from './models/builtins-store'
import { refreshProjects } from './projects/projects-store'
import { refreshSettings } from './settings/settings-store'
import { beginThreads } from './threads/threads-store'

/** After this the page shows what it has, since a database may take long to check or to upgrade. */
const LONGEST_BLANK_MS = 600

const root = document.getElementById('root')
if (root === null) throw new Error('The page has no root element.')

attempt(keepUnsent)
// The threads come last, since what can wait begins once they are there.
const loaded = Promise.all([refreshSettings(), refreshBuiltins(), refreshProjects(), lookForDamage(), beginThreads()])
// The page is built while the answers are on their way, but drawn only once, when it is complete.
root.style.opacity = '0'
void Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, LONGEST_BLANK_MS))]).then(() =>
  root.style.removeProperty('opacity'),
)
createRoot(root).render(
  <StrictMode>
    <ErrorBoundary>
      <App />
    </ErrorBoundary>
  </StrictMode>,
)
