import { stringify } from 'safe-stable-stringify';
import { z } from 'zod';
import type { Phrase } from '#libs/base';
import { predicted } from '#libs/sandbox';
import {
  createClientFactory,
  defineFunction,
  malformed,
  type Planned,
  type Reader,
  type Run,
  type Session,
  type InstanceClient,
} from '#libs/sources/kit';
import { callTool, catalog, ToolCall } from '../catalog/index.ts';
import { describeUpstreams, listTools } from './describe.ts';
import { toOpsError, reported } from './failures.ts';
import { requireFit } from './parameters.ts';
import { ToolName, toolsInClass, turnedOff } from '../catalog/policy.ts';
import { toResult, type ToolResult } from './result.ts';
import { openUpstreams, type Upstream, type UpstreamOptions } from './upstream.ts';

const MAX_RESULT_CHARS = 200_000;

export function createReader(options: UpstreamOptions): Reader {
  const upstreams = [...openUpstreams(options, 'MCP_READ_TOKEN').values()];
  const servers = upstreams.map((upstream) => ({
    upstream,
    clientFor: createClientFactory(catalog, upstream.name, upstream.server),
  }));

  function open(run: Run): Session {
    const opened = servers.map(({ upstream, clientFor }) => ({ upstream, client: clientFor(run) }));

    function serverNamed(name: string): (typeof opened)[number] {
      run.requireGrant(catalog.name);
      const found = opened.find(({ upstream }) => upstream.name === name.trim().toLowerCase());
      if (found) return found;
      throw malformed(
        `Only the MCP servers in opsgate.yaml can be reached: ${upstreams.map((one) => one.name).join(', ')}.`,
      );
    }

    return {
      functions: {
        'mcp.call': defineFunction(
          'mcp.call',
          [z.string(), ToolName, ToolCall.shape.arguments],
          (server, tool, args) => {
            const { upstream, client } = serverNamed(server);
            return call(upstream, client, { tool, arguments: args });
          },
        ),
        'mcp.tools': defineFunction('mcp.tools', [z.string(), z.strictObject({})], async (server) => {
          const { upstream, client } = serverNamed(server);
          return listTools(upstream, await client.send(`tools of ${upstream.name}`, () => upstream.tools()));
        }),
      },
      describe() {
        run.requireGrant(catalog.name);
        return describeUpstreams(upstreams);
      },
    };
  }

  return { open };
}

/**
 * Runs, plans or refuses a tool call. Only the policy decides which. What the server says about its tool is ignored.
 */
async function call(upstream: Upstream, client: InstanceClient, asked: ToolCall): Promise<ToolResult | Planned> {
  const { run } = client;
  const target = { source: catalog.name, instance: upstream.name };
  // A refused call is recorded without its arguments, which may hold a secret.
  const bare = `${upstream.name} ${asked.tool}`;
  const refuse = (reason: Phrase): Promise<never> =>
    run.pass<never, never>(target, { class: 'forbidden', summary: bare, reason }, (never) => never);

  const rule = toolsInClass(upstream.server, 'read', 'approval').get(asked.tool);
  if (!rule) return refuse(turnedOff(upstream.name, asked.tool));
  if (rule.class === 'approval') run.requireChanges({ ...target, summary: bare });
  const objection = upstream.whyMayNotSend(asked.arguments);
  if (objection) return refuse(objection);

  const summary = `${bare} ${stringify(asked.arguments)}`;
  if (rule.class === 'read') {
    run.pauseIfAffected(target, upstream.name);
    return client.send(summary, (signal) => read(upstream, asked, run, signal));
  }

  // The approval service checks the arguments again. Checking them here too lets a model correct its program.
  const tool = (await upstream.tools().catch(() => undefined))?.get(asked.tool);
  if (tool) requireFit(tool, asked.arguments);
  return run.plan(target, {
    action: callTool.name,
    args: asked,
    summary,
    target: summary,
    // We cannot know what a tool changes, so every later read of this server waits until the call is applied.
    affects: [new RegExp(`^${upstream.name}$`)],
    prediction: predicted({}),
  });
}

async function read(upstream: Upstream, asked: ToolCall, run: Run, signal: AbortSignal): Promise<ToolResult> {
  const { endpoint } = upstream;
  const tool = await upstream.requireTool(asked.tool);
  requireFit(tool, asked.arguments);
  const deadline = AbortSignal.timeout(Math.ceil(upstream.server.timeoutSeconds * 1_000));
  const answer = await upstream
    .call(tool, asked.arguments, AbortSignal.any([signal, deadline]))
    .catch((error: unknown) => {
      throw toOpsError(error, endpoint);
    });
  const result = toResult(answer, endpoint, MAX_RESULT_CHARS);
  run.markPeople([result.data, result.text]);
  if (answer.isError) throw reported(endpoint, result.text);
  if (result.truncated) {
    run.incomplete({
      en: `Part of what ${asked.tool} on ${upstream.name} returned is missing, because it was too long or was not text.`,
      ko: `${upstream.name} 서버의 ${asked.tool} 결과가 너무 길거나 텍스트가 아니어서 일부가 빠졌습니다.`,
    });
  }
  return result;
}
