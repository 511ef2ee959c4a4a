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
import type { Api } from '../http/server.ts';
import { toolsOf, type Admission } from './admission.ts';
import type { Agent } from './agent.ts';
import { openDisguise } from './disguise.ts';
import { follow, submitOnce } from './requests.ts';
import { listingOf, orderOf } from './tools.ts';
import { failureOf, toolResultOf, viewOf, type View } from './view.ts';
import { INSTRUCTIONS, KEEP_WAITING, UNAVAILABLE } from './wording.ts';

/** Long enough for an approver who is watching, and short enough that an agent soon has the plan to tell its user of. */
const DECISION_WAIT_SECONDS = 20;
/** Private, because the tools differ from key to key. */
const CACHE_HINT = { ttlMs: 5 * 60_000, cacheScope: 'private' } as const;

const ShowsForms = z.object({
  [CLIENT_CAPABILITIES_META_KEY]: z.object({
    elicitation: z.union([z.strictObject({}), z.object({ form: z.object({}) })]),
  }),
});
const StoppedWaiting = z.object({ wait: z.object({ action: z.enum(['decline', 'cancel']) }) });

type Outcome = CallToolResult | InputRequiredResult;

/** The server for one HTTP request. It handles `tools/call` itself, so that admission comes before all else. */
export function serverFor(api: Api, admission: Admission, agent: Agent, era: McpRequestContext['era']): McpServer {
  const { service } = api;
  const mcp = new McpServer(
    { name: manifest.name, version: manifest.version },
    { instructions: INSTRUCTIONS, cacheHints: { 'server/discover': CACHE_HINT, 'tools/list': CACHE_HINT } },
  );
  const disguise = openDisguise(service, agent.key);

  async function call(tool: AgentTool, args: unknown, { mcpReq }: ServerContext): Promise<Outcome> {
    await admission.admitCall(agent, tool);
    const order = orderOf(tool, args);
    const look = async (id: string, seconds: number): Promise<Outcome> =>
      toolResultOf(await viewOf(await follow(api, agent, id, seconds, mcpReq.signal), disguise));
    if ('id' in order) return look(order.id, order.waitSeconds);

    // The state is only a request's id, checked as `status` checks one. Forging it gains nothing, so it is not signed.
    const resumed = mcpReq.requestState<string>();
    if (resumed !== undefined) {
      return look(resumed, StoppedWaiting.safeParse(mcpReq.inputResponses).success ? 0 : DECISION_WAIT_SECONDS);
    }

    const work = { ...order, input: await disguise.restore(order.input) };
    const { reply, repeated } = await submitOnce(api, agent, work, mcpReq.signal);
    const view = await viewOf(reply, disguise, repeated);
    const canWait = era === 'modern' && view.status === 'awaiting_approval';
    return canWait ? invitationToWait(reply, view, ShowsForms.safeParse(mcpReq.envelope).success) : toolResultOf(view);
  }

  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler('tools/list', () => ({ tools: toolsOf(agent.key).map(listingOf) }));
  mcp.server.setRequestHandler('tools/call', ({ params }, context) => {
    const tool = AgentTool.safeParse(params.name).data;
    if (!tool) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No such tool. Use ${toolsOf(agent.key).join(', ')}.`);
    }
    return call(tool, params.arguments, context).catch((err: unknown) => {
      if (err instanceof OpsError) return failureOf(err);
      service.log.error({ err }, 'mcp call failed');
      return failureOf(new OpsError(UNAVAILABLE, { code: 'unavailable' }));
    });
  });
  return mcp;
}

/** A client can answer this with nobody looking, so no answer to it does more than choose whether to wait. */
function invitationToWait({ request }: Reply, view: View, showsForms: boolean): InputRequiredResult {
  const { id, approval } = view;
  const steps = approval?.steps.map(({ title }, index) => `${index + 1}. ${title}`) ?? [];
  const message = [...steps, `(${approval?.id})`, KEEP_WAITING[request.language]].join('\n');
  const wait = inputRequired.elicit({ message, requestedSchema: { type: 'object', properties: {} } });
  return {
    ...inputRequired({ requestState: request.id, ...(showsForms && { inputRequests: { wait } }) }),
    _meta: { 'opsgate/plan': { id, approval } },
  };
}
