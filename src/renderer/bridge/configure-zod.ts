import { z } from 'zod'

// Zod compiles validators with `new Function`, which the content security policy forbids.
z.config({ jitless: true })
