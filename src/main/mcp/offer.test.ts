import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { SavedServer } from '../store/mcp-servers'
import { portableSchema } from './portable-schema'
import { offerOf } from './servers'

const serverOf = (name: string, tools: string[], inputSchema = {}): SavedServer => ({
  name,
  revision: name,
  target: { type: 'stdio', command: 'x', args: [] },
  hasSecrets: false,
  staysLocal: false,
  uses: new Map(),
  catalogue: tools.map((tool) => ({ name: tool, description: '', inputSchema })),
})

test('aliases are unique, acceptable to providers, and never the name of one of our tools', async () => {
  const name = fc.oneof(
    fc.constantFrom('search', 'sources', 'a b', 'a.b', 'a_b', 'a_b_2', '7', '文書', 'x'.repeat(90)),
    fc.string({ unit: 'binary' }),
  )
  await fc.assert(
    fc.property(fc.array(fc.tuple(name, fc.array(name))), (servers) => {
      const aliases = offerOf(servers.map(([server, tools]) => serverOf(server, tools))).map(({ alias }) => alias)
      expect(new Set(aliases).size).toBe(servers.flatMap(([, tools]) => tools).length)
      expect(aliases.filter((alias) => !/^(?=.*__)[a-z]\w{0,63}$/i.test(alias))).toEqual([])
    }),
    { seed: 7, numRuns: 50 },
  )
})

test('a schema is reduced to what providers agree on', () => {
  expect(
    portableSchema({
      $schema: 'http://json-schema.org/draft-07/schema#',
      $defs: { day: { type: 'string', format: 'date', pattern: '(?<=x)' } },
      allOf: [{ properties: { day: { $ref: '#/$defs/day' } }, required: ['day', 'absent'] }],
      oneOf: [{ properties: { id: { type: ['integer', 'null'], enum: [1, null] } }, required: ['id'] }],
      properties: { tags: { type: 'array' }, mode: { const: 'fast' }, $filter: { type: 'string' } },
    }),
  ).toEqual({
    type: 'object',
    properties: {
      id: { anyOf: [{ type: 'integer' }, { type: 'null' }], description: 'One of [1,null].' },
      day: { type: 'string', description: 'Format: date.' },
      tags: { type: 'array', items: {} },
      mode: { type: 'string', enum: ['fast'] },
    },
    required: ['day'],
  })
})

test('a schema that refers to itself ends, and a tool that needs an unsendable field is not offered', () => {
  const properties = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`f${index}`, { $ref: '#' }]))
  expect(JSON.stringify(portableSchema({ type: 'object', properties })).length).toBeLessThan(100_000)
  expect(offerOf([serverOf('a', ['b'], { required: ['$top'] })])).toEqual([])
})
