// What langgraph.json points at to admit requests. Importing it makes the token, if this is the first start.
import { Auth } from '@langchain/langgraph-sdk/auth'
import { createNodeHost } from '../../platform/node-host'
import { admitRequest, tokenOf } from '../../server/token'

const host = createNodeHost()
process.stderr.write(`Every request needs the token in ${tokenOf(host).source}.\n`)

export const guard = new Auth().authenticate((request) => admitRequest(request, tokenOf(host).token))
