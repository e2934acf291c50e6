import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CALL_CHANNEL, PUSH_CHANNEL, type Bridge } from '@shared/contract/bridge'

const bridge: Bridge<File> = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  onPush(listener) {
    const relay = (_event: unknown, push: unknown): void => listener(push)
    ipcRenderer.on(PUSH_CHANNEL, relay)
    return () => void ipcRenderer.off(PUSH_CHANNEL, relay)
  },
  pathOf: (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('footnote', bridge)
