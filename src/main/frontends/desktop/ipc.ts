import { ipcMain, type IpcMainInvokeEvent, type WebContents } from 'electron'
import { CALL_CHANNEL } from '@shared/contract/bridge'
import type { CallResult } from '@shared/contract/ipc'
import { isOwnUrl } from './page'

export type Answer = (sender: WebContents, name: unknown, input: unknown) => Promise<CallResult>

/**
 * The one door between the page and this process. What answers is loaded at the first call: any sooner, and the page
 * would wait for its own files meanwhile, which this process serves.
 */
export function bindIpc(load: () => Promise<Answer>): void {
  let loading: Promise<Answer> | undefined
  ipcMain.handle(CALL_CHANNEL, async (event, name: unknown, input: unknown): Promise<CallResult> => {
    if (!isOwnPage(event)) return { ok: false, message: 'This page may not call Footnote.' }
    return (await (loading ??= load()))(event.sender, name, input)
  })
}

function isOwnPage({ sender, senderFrame }: IpcMainInvokeEvent): boolean {
  return senderFrame !== null && senderFrame === sender.mainFrame && isOwnUrl(senderFrame.url)
}
