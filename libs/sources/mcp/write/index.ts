import { SdkHttpError } from '@modelcontextprotocol/client';
import { refusal } from '#libs/base';
import { variableName } from '#libs/config';
import { TIMINGS } from '#libs/runtime';
import {
  invalidSettings,
  type Inspection,
  type Instance,
  type Operation,
  type SendResult,
  type Writer,
} from '#libs/sources/kit';
import { ToolCall, describeUse } from '../catalog/index.ts';
import { toOpsError, provesNotRun, reported } from '../read/failures.ts';
import { requireFit } from '../read/parameters.ts';
import { toolsInClass, turnedOff } from '../catalog/policy.ts';
import { toResult } from '../read/result.ts';
import { openUpstreams, tokenIn, type Upstream, type UpstreamOptions } from '../read/upstream.ts';

/** The size limit of a write's result. It is low because the result is stored with the plan. */
const MAX_RESULT_CHARS = 20_000;

const IRREVERSIBLE = {
  en: 'opsgate can neither preview nor take back what a tool does.',
  ko: 'opsgate는 도구가 수행하는 작업을 미리 보거나 되돌릴 수 없습니다.',
};

/**
 * Makes the writer. It lists tools with the write token, because a server may show its writing tools only to that
 * token.
 */
export function createWriter(options: UpstreamOptions): Writer {
  for (const instance of options.instances) requireOwnToken(instance, options.instances);
  const upstreams = openUpstreams(options, 'MCP_WRITE_TOKEN');
  const { sendTimeoutMs } = options.timings ?? TIMINGS.sources;
  return {
    writable: [...upstreams.keys()],
    // We cannot know what a tool touches, so the whole server is the target.
    targetsOf: ({ instance }) => [instance],
    change({ instance, args }) {
      const upstream = upstreams.get(instance);
      if (!upstream) throw new Error('A step names a server that has no write token');
      const call = ToolCall.parse(args);
      return {
        inspect: () => inspect(upstream, call),
        reserve: () => Promise.resolve(),
        send: () => send(upstream, call, sendTimeoutMs),
        readBack: () => Promise.resolve('unknown'),
      } satisfies Operation;
    },
    undo() {
      throw refusal('irreversible', IRREVERSIBLE);
    },
  };
}

/** Repeats every check that the query service made, under the policy in force now. */
async function inspect(upstream: Upstream, call: ToolCall): Promise<Inspection> {
  const rule = toolsInClass(upstream.server, 'approval').get(call.tool);
  if (!rule) throw refusal('call_forbidden', turnedOff(upstream.name, call.tool));
  const objection = upstream.whyMayNotSend(call.arguments);
  if (objection) throw refusal('call_forbidden', objection);
  requireFit(await upstream.requireTool(call.tool), call.arguments);
  return {
    preview: {
      title: describeUse(call.tool, rule),
      before: null,
      after: call.arguments,
      warnings: [],
      highRisk: rule.highRisk,
      irreversible: IRREVERSIBLE,
    },
  };
}

async function send(upstream: Upstream, call: ToolCall, timeoutMs: number): Promise<SendResult> {
  const { endpoint, server } = upstream;
  const deadline = AbortSignal.timeout(Math.min(timeoutMs, Math.ceil(server.timeoutSeconds * 1_000)));
  let sent = false;
  try {
    const tool = await upstream.requireTool(call.tool);
    const answer = await upstream.call(tool, call.arguments, deadline, () => void (sent = true));
    const response = toResult(answer, endpoint, MAX_RESULT_CHARS);
    // A tool reports the same kind of error whether it failed half way or did nothing, so the outcome is unclear.
    if (answer.isError) return { kind: 'unclear', reason: reported(endpoint, response.text).phrase };
    return { kind: 'applied', receipt: { response, proof: null } };
  } catch (error) {
    const { phrase, code } = toOpsError(error, endpoint);
    if (error instanceof SdkHttpError && error.status === 429) return { kind: 'throttled' };
    if (!sent || provesNotRun(error)) return { kind: 'rejected', reason: phrase };
    // The usual error messages advise asking again, which here could run the tool twice. So this message gives no
    // advice.
    const unanswered = {
      en: `${endpoint.title} gave no clear answer.`,
      ko: `${endpoint.title} 서버가 명확한 응답을 주지 않았습니다.`,
    };
    return { kind: 'unclear', reason: code === 'tool_error' ? phrase : unanswered };
  }
}

/**
 * Throws if the write token equals any read token. The service that runs generated code holds every read token, so no
 * read token may be able to write.
 */
function requireOwnToken({ name, variables }: Instance, instances: Instance[]): void {
  const token = tokenIn(variables.MCP_WRITE_TOKEN);
  const reader = token && instances.find((other) => tokenIn(other.variables.MCP_READ_TOKEN) === token);
  if (!reader) return;
  throw invalidSettings(
    `${variableName('MCP_WRITE_TOKEN', name)} is the same as ${variableName('MCP_READ_TOKEN', reader.name)}. Use a separate token for reading, or unset one of them.`,
  );
}
