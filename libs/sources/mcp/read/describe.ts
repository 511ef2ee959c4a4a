import { setTimeout as sleep } from 'node:timers/promises';
import type { Tool } from '@modelcontextprotocol/client';
import { clipBetweenValues } from '#libs/base';
import { toolParameters, toolSignature } from './parameters.ts';
import { toolsInClass } from '../catalog/policy.ts';
import { withoutToken } from './result.ts';
import type { Upstream } from './upstream.ts';

/** How long to wait for a server's tool list. After that, the prompt lists the tools without their parameters. */
const WAIT_MS = 1_000;
const MAX_PROMPT_CHARS = 2_000;
const MAX_DESCRIPTION_CHARS = 2_000;

/**
 * Lists the tools for the system prompt. A model follows that prompt, so the list uses the admin's descriptions and
 * never the server's.
 */
export async function describeUpstreams(upstreams: Upstream[]): Promise<string> {
  const room = MAX_PROMPT_CHARS / upstreams.length;
  const sections = upstreams.map(async (upstream) => {
    const offered = await Promise.race([
      upstream.tools().catch(() => undefined),
      sleep(WAIT_MS, undefined, { ref: false }),
    ]);
    const lines = [...toolsInClass(upstream.server, 'approval'), ...toolsInClass(upstream.server, 'read')].map(
      ([name, rule]) => {
        const tool = offered?.get(name);
        return [name, tool && toolSignature(tool), rule.class === 'approval' && '(change)', rule.does?.en]
          .filter(Boolean)
          .join(' ');
      },
    );
    let left = room;
    const shown = lines.filter((line) => (left -= line.length) >= 0);
    const more = shown.length < lines.length ? [`…and more: mcp.tools('${upstream.name}')`] : [];
    return [`Tools of the MCP server '${upstream.name}':`, ...shown, ...more].join('\n');
  });
  return (await Promise.all(sections)).join('\n');
}

/**
 * The result of `mcp.tools`. It may hold the server's own descriptions, because a program's results are treated as
 * data.
 */
export function listTools({ server, endpoint }: Upstream, offered: Map<string, Tool>): unknown {
  const tools = [...toolsInClass(server, 'read', 'approval')].flatMap(([name, rule]) => {
    const tool = offered.get(name);
    // A tool that needs approval is listed even if it was not offered, because a server may show it only to the write
    // token.
    if (!tool && rule.class === 'read') return [];
    const description = tool?.description && clipBetweenValues(tool.description, MAX_DESCRIPTION_CHARS);
    return { name, class: rule.class, does: rule.does?.en, description, parameters: tool && toolParameters(tool) };
  });
  return JSON.parse(withoutToken(JSON.stringify({ tools }), endpoint));
}
