// MCP clients, which play an agent that calls opsgate.
import {
  Client,
  StreamableHTTPClientTransport,
  type ElicitRequest,
  type ElicitResult,
} from '@modelcontextprotocol/client';
import { Client as Client2025 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as Transport2025 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const withKey = (key: string) => ({ requestInit: { headers: { authorization: `Bearer ${key}` } } });

export async function connect2025(url: string, key: string, name = 'old-agent') {
  const client = new Client2025({ name, version: '1.0.0' });
  await client.connect(new Transport2025(new URL('/mcp', url), withKey(key)));
  return client;
}

/** With `onForm`, the client can show forms, and answers them with it. */
export async function connect2026(url: string, key: string, onForm?: (form: ElicitRequest['params']) => ElicitResult) {
  const client = new Client(
    { name: 'new-agent', version: '1.0.0' },
    { versionNegotiation: { mode: 'auto' }, capabilities: onForm ? { elicitation: { form: {} } } : {} },
  );
  if (onForm) client.setRequestHandler('elicitation/create', ({ params }) => onForm(params));
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), withKey(key)));
  return client;
}

/** One 2026 tool call as it goes over the wire, with no client to follow up on it. */
export async function post(url: string, key: string, name: string, args: unknown, { params = {}, headers = {} } = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const response = await fetch(new URL('/mcp', url), {
    method: 'POST',
    headers: {
      authorization: `Bearer ${key}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': name,
      ...headers,
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name, arguments: args, _meta, ...params },
    }),
  });
  const { result, error } = JSON.parse(await response.text());
  return {
    status: response.status,
    result,
    error,
    view: result?.structuredContent,
    plan: result?.['_meta']?.['opsgate/plan'],
  };
}

/** A program that asks for one A record. */
export const adding = (label: string) => `
  const { id } = await cloudflare.zone('example.com');
  const body = { type: 'A', name: '${label}.example.com', content: '192.0.2.1' };
  await cloudflare.request({ method: 'POST', path: '/zones/' + id + '/dns_records', body });
  return { added: body.name };`;
