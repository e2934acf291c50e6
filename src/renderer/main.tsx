import { firstThreads } from './bridge/first-call'
// Before any schema, since they read zod's configuration as they are built.
import './bridge/configure-zod'
import './styles/base.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { App } from './app/app'
import { ErrorBoundary } from './app/error-boundary'
import { attempt } from './app/toast-store'
import { outputOf } from './bridge/client'
import { keepUnsent } from './composer/unsent-store'
import { beginThreads } from './threads/threads-store'

const root = document.getElementById('root')
if (root === null) throw new Error('The page has no root element.')

attempt(keepUnsent)
void beginThreads(firstThreads.then((result) => outputOf('listFirstThreads', result)))
createRoot(root).render(
  <StrictMode>
    <ErrorBoundary>
      <App />
    </ErrorBoundary>
  </StrictMode>,
)
