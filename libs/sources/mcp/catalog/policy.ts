import { z } from 'zod';
import type { Phrase } from '#libs/base';
import { loadLimits } from '#libs/sources/kit';

const MAX_SERVERS = 20;
const MAX_TOOLS = 100;

export const ToolName = z.string().regex(/^\w[\w./-]{0,127}$/, 'Use the exact name of one tool, with no wildcard');
const ServerName = z.string().regex(/^[a-z][a-z\d_]{0,39}$/, 'Use lower-case letters, digits and _');
const Line = z.string().trim().min(1).max(200);

const CLASSES = 'Use read, approval or forbidden';
const Class = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(['read', 'approval', 'forbidden'], CLASSES));

const Rule = z.strictObject({
  class: Class.describe('Whether the tool runs at once, waits for a person, or is refused.'),
  does: z
    .union(
      [
        Line.transform((text): Phrase => ({ en: text, ko: text })),
        z.strictObject({ en: Line.describe('In English.'), ko: Line.describe('In Korean.') }),
      ],
      'Give a text, or {en, ko}',
    )
    .optional()
    .describe("What the tool does, in your words, which cards and models can trust as they cannot the server's."),
  highRisk: z.boolean().default(true).describe('False for a tool that you know does little harm.'),
});
export type Rule = z.infer<typeof Rule>;

const Server = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'Use an address that starts with https:// or http://', abort: true })
    .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), 'Put credentials in MCP_READ_TOKEN_<SERVER>, not in the address')
    .describe("The server's Streamable HTTP address."),
  personalData: z.boolean().default(false).describe('Whether arguments may hold personal data. Secrets never leave.'),
  ...loadLimits,
  tools: z
    .record(ToolName, z.union([Class.transform((name) => Rule.parse({ class: name })), Rule], CLASSES))
    .refine((tools) => Object.keys(tools).length <= MAX_TOOLS, `List at most ${MAX_TOOLS} tools`)
    .default({})
    .describe('The class of each tool. One that is not listed is refused.'),
});
export type Server = z.infer<typeof Server>;

/** The `mcp` section of `opsgate.yaml`. */
export const McpPolicy = z.strictObject({
  servers: z
    .record(ServerName, Server)
    .refine((servers) => Object.keys(servers).length <= MAX_SERVERS, `List at most ${MAX_SERVERS} servers`)
    .default({})
    .describe('The servers that can be reached, each under a name of your choice.'),
});

export function configuredServers(policy: unknown): Map<string, Server> {
  return new Map(Object.entries(McpPolicy.parse(policy ?? {}).servers));
}

/** The tools of a server that have one of these classes. */
export function toolsInClass({ tools }: Server, ...classes: Rule['class'][]): Map<string, Rule> {
  return new Map(Object.entries(tools).filter(([, rule]) => classes.includes(rule.class)));
}

export function turnedOff(server: string, tool: string): Phrase {
  return {
    en: `The tool ${tool} on ${server} is turned off here. Nothing was sent. An admin can give it a class under mcp.servers.${server}.tools in opsgate.yaml.`,
    ko: `${server} 서버의 ${tool} 도구는 허용되지 않았습니다. 아무것도 보내지 않았습니다. 관리자가 opsgate.yaml의 mcp.servers.${server}.tools에서 등급을 지정하면 사용할 수 있습니다.`,
  };
}
