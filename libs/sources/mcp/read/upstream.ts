import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import { OpsError, type Phrase } from '#libs/base';
import { variableName } from '#libs/config';
import { invalidSettings, type ReaderOptions } from '#libs/sources/kit';
import type { ToolCall } from '../catalog/index.ts';
import { withClient, type Endpoint } from './connection.ts';
import { toOpsError } from './failures.ts';
import { whyMayNotSend } from './outbound.ts';
import { configuredServers, toolsInClass, type Server } from '../catalog/policy.ts';

export type UpstreamOptions = Omit<ReaderOptions, 'redis'>;

/** An MCP server from `opsgate.yaml`, reached with either its read token or its write token. */
export interface Upstream {
  name: string;
  server: Server;
  endpoint: Endpoint;
  /** The tools that the policy allows and that the server offered when it first answered. Later changes are ignored. */
  tools(): Promise<Map<string, Tool>>;
  /** Returns the named tool from `tools()`. Throws if it is not there. */
  requireTool(tool: string): Promise<Tool>;
  whyMayNotSend(args: ToolCall['arguments']): Phrase | undefined;
  /** Sends one `tools/call`, with no retry, and calls `onSend` just before. Throws what the SDK throws. */
  call(tool: Tool, args: ToolCall['arguments'], signal: AbortSignal, onSend?: () => void): Promise<CallToolResult>;
}

/**
 * Sets up the configured servers, and starts to list their tools without waiting for the result. A server that is down
 * is asked again when it is next needed.
 */
export function openUpstreams(
  { instances, policy, log }: UpstreamOptions,
  variable: 'MCP_READ_TOKEN' | 'MCP_WRITE_TOKEN',
): Map<string, Upstream> {
  const servers = configuredServers(policy);
  const secrets = instances.flatMap(({ variables }) =>
    Object.values(variables).flatMap((value) => tokenIn(value) ?? []),
  );
  const upstreams = new Map<string, Upstream>();
  for (const { name, variables } of instances) {
    const [server, token] = [servers.get(name), tokenIn(variables[variable])];
    if (!server || (variable === 'MCP_WRITE_TOKEN' && !token)) continue;
    const endpoint = { title: `MCP (${name})`, url: server.url, token, variable: variableName(variable, name) };
    if (token && !/^[!#-[\]-~]+$/.test(token)) {
      throw invalidSettings(`${endpoint.variable}: Use the token alone, on one line.`);
    }
    const upstream = openUpstream(name, server, endpoint, secrets);
    upstream
      .tools()
      .catch(({ code }: OpsError) => log.warn({ server: name, code }, 'MCP server did not list its tools'));
    upstreams.set(name, upstream);
  }
  return upstreams;
}

export const tokenIn = (value = ''): string | undefined => value.trim().replace(/^bearer +/i, '') || undefined;

function openUpstream(name: string, server: Server, endpoint: Endpoint, secrets: string[]): Upstream {
  const classed = toolsInClass(server, 'read', 'approval');
  let pinned: Promise<Map<string, Tool>> | undefined;

  async function list(): Promise<Map<string, Tool>> {
    try {
      const deadline = AbortSignal.timeout(Math.ceil(server.timeoutSeconds * 1_000));
      const { tools } = await withClient(endpoint, deadline, (client, options) => client.listTools(undefined, options));
      // A server's hints, such as "read-only", are not trusted and are dropped. A tool's output schema is dropped too,
      // because the SDK would compile it.
      const kept = tools.filter((tool) => classed.has(tool.name));
      return new Map(kept.map(({ name, description, inputSchema }) => [name, { name, description, inputSchema }]));
    } catch (error) {
      pinned = undefined;
      throw toOpsError(error, endpoint);
    }
  }
  const tools = (): Promise<Map<string, Tool>> => (pinned ??= list());

  return {
    name,
    server,
    endpoint,
    tools,
    requireTool: async (tool) => (await tools()).get(tool) ?? notOffered(name, tool),
    whyMayNotSend: (args) => whyMayNotSend(args, { name, personalData: server.personalData }, secrets),
    call: (tool, args, signal, onSend) =>
      withClient(endpoint, signal, (client, options) => {
        onSend?.();
        // When the SDK is given the tool's definition, it neither lists the tools again nor retries the call.
        return client.callTool({ name: tool.name, arguments: args }, { ...options, toolDefinition: tool });
      }),
  };
}

function notOffered(server: string, tool: string): never {
  throw new OpsError(
    {
      en: `${server} did not offer the tool ${tool} when opsgate started, so it cannot be called. An admin can check its name and restart opsgate.`,
      ko: `opsgate가 시작될 때 ${server} 서버에 ${tool} 도구가 없었으므로 호출할 수 없습니다. 관리자가 이름을 확인하고 opsgate를 다시 시작해야 합니다.`,
    },
    { code: 'tool_not_offered', failure: 'refused' },
  );
}
