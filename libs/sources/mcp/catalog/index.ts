import { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { Action, Catalog } from '#libs/sources/kit';
import { McpPolicy, configuredServers, ToolName, toolsInClass, type Rule } from './policy.ts';

export const ToolCall = z.strictObject({ tool: ToolName, arguments: z.record(z.string(), z.json()) });
export type ToolCall = z.infer<typeof ToolCall>;

/** Describes the use of a tool, such as "End a stuck room: end_room". The approval card adds the server's name. */
export function describeUse(tool: string, { does }: Rule): Phrase {
  return does ? { en: `${does.en}: ${tool}`, ko: `${does.ko}: ${tool}` } : { en: `Call ${tool}`, ko: `${tool} 호출` };
}

export const callTool: Action = {
  name: 'mcp:callTool',
  summary: { en: 'Call a tool of an MCP server', ko: 'MCP 서버의 도구 호출' },
  uses: (policy) =>
    [...configuredServers(policy)].flatMap(([name, server]) =>
      [...toolsInClass(server, 'approval')].map(([tool, rule]) => {
        const { en, ko } = describeUse(tool, rule);
        return { en: `${en} (${name})`, ko: `${ko} (${name})` };
      }),
    ),
  optIn: false,
  args: ToolCall,
};

export const catalog: Catalog = {
  name: 'mcp',
  title: 'MCP',
  grantedByDefault: false,
  variables: { read: ['MCP_READ_TOKEN'], write: ['MCP_WRITE_TOKEN'] },
  policy: McpPolicy,
  listed: (policy) => [...configuredServers(policy).keys()],
  recipes: [],
  changes: {
    actions: [callTool],
    recipes: [],
    knowledge: { common: 'Ask for a tool marked (change) with mcp.call, once. It cannot be undone.', sheets: {} },
  },
  knowledge: {
    common: `# MCP tools
mcp.call(server, tool, args) → {text,data,truncated}; data is the result as JSON, or null. Observe a result before you rely on its shape.
mcp.tools(server) → {tools:[{name,class,description,parameters}]}, if you need more than the list below.
Never put a secret or a private value in args.`,
    sheets: {},
  },
  phrasing: { vocabulary: {}, topics: {}, patterns: {}, changes: [] },
};
