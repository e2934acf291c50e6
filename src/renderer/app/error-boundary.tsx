import { Component, type ReactNode } from 'react'
import { messageOf } from '@shared/errors'
import { Failure } from '../ui/placeholder'

interface Props {
  children: ReactNode
  /** For a part whose own way out goes down with it. */
  onClose?: () => void
}

interface State {
  message: string | null
}

export class ErrorBoundary extends Component<Props, State> {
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
        onClose={this.props.onClose}
      />
    )
  }
}
