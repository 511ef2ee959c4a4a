import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type CallToolResult,
  type InputRequiredResult,
  type McpRequestContext,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { AgentTool } from '#libs/access';
import { OpsError } from '#libs/base';
import type { Reply } from '#libs/messages';
import manifest from '../../../package.json' with { type: 'json' };
import type { HttpContext } from '../http/server.ts';
import { allowedTools, type Admission } from './admission.ts';
import type { Agent } from './agent.ts';
import { openAgentTokens } from './tokens.ts';
import { follow, submitOnce } from './requests.ts';
import { describeTool, parseToolCall } from './tools.ts';
import { toToolFailure, toToolResult, toAgentResult, type AgentResult } from './result.ts';
import { INSTRUCTIONS, KEEP_WAITING, UNAVAILABLE } from './wording.ts';

/** Lets clients cache the list of tools. The cache is private, because different keys have different tools. */
const CACHE_HINT = { ttlMs: 5 * 60_000, cacheScope: 'private' } as const;

const ShowsForms = z.object({
  [CLIENT_CAPABILITIES_META_KEY]: z.object({
    elicitation: z.union([z.strictObject({}), z.object({ form: z.object({}) })]),
  }),
});
const StoppedWaiting = z.object({ wait: z.object({ action: z.enum(['decline', 'cancel']) }) });

type ToolResponse = CallToolResult | InputRequiredResult;

/**
 * Makes the MCP server for one HTTP request. The server handles `tools/call` itself, so that the key's allowed tools
 * and rate limit are checked before the arguments are.
 */
export function createServer(
  context: HttpContext,
  admission: Admission,
  agent: Agent,
  era: McpRequestContext['era'],
): McpServer {
  const mcp = new McpServer(
    { name: manifest.name, version: manifest.version },
    { instructions: INSTRUCTIONS, cacheHints: { 'server/discover': CACHE_HINT, 'tools/list': CACHE_HINT } },
  );
  const agentTokens = openAgentTokens(context, agent.key);

  async function call(tool: AgentTool, args: unknown, { mcpReq }: ServerContext): Promise<ToolResponse> {
    await admission.admitCall(agent, tool);
    const toolCall = parseToolCall(tool, args);
    const showStatus = async (id: string, seconds: number): Promise<ToolResponse> =>
      toToolResult(await toAgentResult(await follow(context, agent, id, seconds, mcpReq.signal), agentTokens));
    if ('id' in toolCall) return showStatus(toolCall.id, toolCall.waitSeconds);

    // The state is only a request id, and gets the same checks as an id given to the `status` tool. Forging the state
    // gains nothing, so it is not signed.
    const resumed = mcpReq.requestState<string>();
    if (resumed !== undefined) {
      const hasStopped = StoppedWaiting.safeParse(mcpReq.inputResponses).success;
      return showStatus(resumed, hasStopped ? 0 : context.timings.ingest.agentWaitMs / 1_000);
    }

    const work = { ...toolCall, input: await agentTokens.restore(toolCall.input) };
    const { reply, repeated } = await submitOnce(context, agent, work, mcpReq.signal);
    const view = await toAgentResult(reply, agentTokens, repeated);
    const canWait = era === 'modern' && view.status === 'awaiting_approval';
    return canWait ? invitationToWait(reply, view, ShowsForms.safeParse(mcpReq.envelope).success) : toToolResult(view);
  }

  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler('tools/list', () => ({ tools: allowedTools(agent.key).map(describeTool) }));
  mcp.server.setRequestHandler('tools/call', ({ params }, serverContext) => {
    const tool = AgentTool.safeParse(params.name).data;
    if (!tool) {
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `No such tool. Use ${allowedTools(agent.key).join(', ')}.`,
      );
    }
    return call(tool, params.arguments, serverContext).catch((err: unknown) => {
      if (err instanceof OpsError) return toToolFailure(err);
      context.log.error({ err }, 'mcp call failed');
      return toToolFailure(new OpsError(UNAVAILABLE, { code: 'unavailable' }));
    });
  });
  return mcp;
}

/**
 * Asks the client whether to keep waiting for a decision. A client can answer with no person looking, so its answer
 * never approves anything.
 */
function invitationToWait({ request }: Reply, view: AgentResult, showsForms: boolean): InputRequiredResult {
  const { id, approval } = view;
  const steps = approval?.summary ?? approval?.steps.map(({ title }, index) => `${index + 1}. ${title}`) ?? [];
  const message = [...steps, `(${approval?.id})`, KEEP_WAITING[request.language]].join('\n');
  const wait = inputRequired.elicit({ message, requestedSchema: { type: 'object', properties: {} } });
  return {
    ...inputRequired({ requestState: request.id, ...(showsForms && { inputRequests: { wait } }) }),
    _meta: { 'opsgate/plan': { id, approval } },
  };
}
