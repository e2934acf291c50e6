import { z } from 'zod'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { exportFormatSchema, exportOptionsSchema, USUAL_EXPORT } from '@shared/contract/export'

const savedSchema = z.object({
  format: exportFormatSchema,
  tableFormat: exportFormatSchema.default('xlsx'),
  options: exportOptionsSchema,
})
type ExportChoice = z.infer<typeof savedSchema>

/** What the user last chose. Copying follows it too. */
export const useExportChoice = create<ExportChoice>()(
  persist((): ExportChoice => ({ format: 'pdf', tableFormat: 'xlsx', options: USUAL_EXPORT }), {
    name: 'export',
    merge: (saved, state) => savedSchema.safeParse(saved).data ?? state,
  }),
)
