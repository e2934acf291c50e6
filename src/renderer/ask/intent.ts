import { MessageCircle } from 'lucide-react'
import { intentFor } from '../composer/intent-rules'

export const askIntent = intentFor('ask', {
  icon: MessageCircle,
  placeholder: 'Ask a question…',
  followUp: 'Ask a follow-up…',
  takes: ['sources'],
  task: (_, shareDocuments) => ({ kind: 'ask', isAttended: true, shareDocuments }),
})
