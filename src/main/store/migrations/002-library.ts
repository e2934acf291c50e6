export const library: string = `
ALTER TABLE passages ADD COLUMN section TEXT;
`
