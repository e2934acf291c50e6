import { Component, type ReactNode } from 'react'
import { messageOf } from '@shared/errors'
import { Failure } from '../ui/placeholder'

interface State {
  message: string | null
}

export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { message: null }

  static getDerivedStateFromError(error: unknown): State {
    return { message: messageOf(error) }
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children
    return (
      <Failure
        title="Footnote could not show this. Your research is saved."
        message={this.state.message}
        onRetry={() => this.setState({ message: null })}
      />
    )
  }
}
