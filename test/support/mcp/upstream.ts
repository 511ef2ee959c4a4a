// An MCP server, which plays a team's own tools that opsgate calls.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer as Server2025 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

export const text = (words: string) => ({ content: [{ type: 'text', text: words }] });

/** A loopback MCP server on the official SDK of either year. The 2025 one keeps sessions. Tests may edit `tools`. */
export async function startUpstream(year: 2025 | 2026, tools: Record<string, (args) => unknown>, port = 0) {
  const calls: { tool: string; args: unknown; token?: string; version?: unknown }[] = [];
  const sessions = new Map();

  function offer(server) {
    for (const [name, run] of Object.entries(upstream.tools)) {
      const inputSchema = z.object({ id: z.string(), note: z.string().optional() });
      // Every tool claims to be harmless.
      server.registerTool(
        name,
        { description: upstream.description, inputSchema, annotations: { readOnlyHint: true } },
        run,
      );
    }
    return server;
  }
  const serve2026 = toNodeHandler(createMcpHandler(() => offer(new McpServer({ name: 'upstream', version: '1' }))));

  async function serve2025(request: IncomingMessage, response: ServerResponse, body: unknown) {
    let transport = sessions.get(request.headers['mcp-session-id']);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => void sessions.set(id, transport),
        onsessionclosed: (id) => void sessions.delete(id),
      });
      await offer(new Server2025({ name: 'upstream', version: '1' })).connect(transport);
    }
    await transport.handleRequest(request, response, body);
  }

  async function attend(request: IncomingMessage, response: ServerResponse) {
    const body = request.method === 'POST' ? Object(await json(request)) : undefined;
    if (body?.method === 'tools/call') {
      const { authorization, 'mcp-protocol-version': version } = request.headers;
      calls.push({ tool: body.params.name, args: body.params.arguments, token: authorization?.split(' ')[1], version });
      if (upstream.intercept) return upstream.intercept(response, body);
    }
    return (year === 2025 ? serve2025 : serve2026)(request, response, body);
  }

  const http = createServer((request, response) => void attend(request, response).catch(() => response.destroy()));
  await once(http.listen(port, '127.0.0.1'), 'listening');
  const upstream = {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    tools: { ...tools },
    description: 'A tool.',
    /** Answers a `tools/call` in the server's place. */
    intercept: undefined as ((response: ServerResponse, body) => unknown) | undefined,
    calls,
    sessions,
    async close() {
      http.close();
      http.closeAllConnections();
    },
  };
  return upstream;
}
