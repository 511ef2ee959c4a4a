import { setTimeout as sleep } from 'node:timers/promises';
import type { Tool } from '@modelcontextprotocol/client';
import { clipBetweenValues } from '#libs/base';
import { parametersOf, signatureOf } from './parameters.ts';
import { toolsOf } from '../catalog/policy.ts';
import { withoutToken } from './result.ts';
import type { Upstream } from './upstream.ts';

/** A prompt waits no longer for a server. */
const PATIENCE_MS = 1_000;
const MAX_PROMPT_CHARS = 2_000;
const MAX_DESCRIPTION_CHARS = 2_000;

/** For the system prompt, which a model obeys: the admin's words and plain names, and no sentence of a server's. */
export async function describeUpstreams(upstreams: Upstream[]): Promise<string> {
  const room = MAX_PROMPT_CHARS / upstreams.length;
  const sections = upstreams.map(async (upstream) => {
    const offered = await Promise.race([
      upstream.tools().catch(() => undefined),
      sleep(PATIENCE_MS, undefined, { ref: false }),
    ]);
    const lines = [...toolsOf(upstream.server, 'approval'), ...toolsOf(upstream.server, 'read')].map(([name, rule]) => {
      const tool = offered?.get(name);
      return [name, tool && signatureOf(tool), rule.class === 'approval' && '(change)', rule.does?.en]
        .filter(Boolean)
        .join(' ');
    });
    let left = room;
    const shown = lines.filter((line) => (left -= line.length) >= 0);
    const more = shown.length < lines.length ? [`…and more: mcp.tools('${upstream.name}')`] : [];
    return [`Tools of the MCP server '${upstream.name}':`, ...shown, ...more].join('\n');
  });
  return (await Promise.all(sections)).join('\n');
}

/** For a program, to which the server's own descriptions are data like any other. */
export function toolListOf({ server, endpoint }: Upstream, offered: Map<string, Tool>): unknown {
  const tools = [...toolsOf(server, 'read', 'approval')].flatMap(([name, rule]) => {
    const tool = offered.get(name);
    // A server may show its writing tools to the write token alone.
    if (!tool && rule.class === 'read') return [];
    const description = tool?.description && clipBetweenValues(tool.description, MAX_DESCRIPTION_CHARS);
    return { name, class: rule.class, does: rule.does?.en, description, parameters: tool && parametersOf(tool) };
  });
  return JSON.parse(withoutToken(JSON.stringify({ tools }), endpoint));
}
