import type { CallToolResult } from '@modelcontextprotocol/client';
import { clipBetweenValues } from '#libs/base';
import { REMOVED } from '#libs/privacy';
import type { Endpoint } from './connection.ts';

/** A shorter token is a placeholder, and removing it everywhere would shred the text. */
const MIN_TOKEN_CHARS = 8;
/** How Cloudflare's Code Mode server marks JSON that it has cut and yet kept valid. */
const CUT_UPSTREAM = '--- TRUNCATED ---';

/** What a program gets from a tool. */
export interface ToolResult {
  text: string;
  /** The structured result, or else the text when that is JSON. Null when it is neither, or too large. */
  data: unknown;
  /** Part of it was cut, here or by the server, or was not text. */
  truncated: boolean;
}

export function toResult(
  { content, structuredContent }: CallToolResult,
  endpoint: Endpoint,
  maxChars: number,
): ToolResult {
  const parts = content.map(partText);
  const text = withoutToken(parts.filter((part) => part !== undefined).join('\n'), endpoint);
  const json = structuredContent === undefined ? text : withoutToken(JSON.stringify(structuredContent), endpoint);
  const isCut = (whole: string): boolean => whole.length > maxChars || whole.includes(CUT_UPSTREAM);
  return {
    text: clipBetweenValues(text, maxChars),
    data: json.length > maxChars ? null : parsed(json),
    truncated: isCut(text) || isCut(json) || parts.includes(undefined),
  };
}

/** A server may echo the request's headers, and a result goes on to services that must not have the token. */
export function withoutToken(text: string, { token = '' }: Endpoint): string {
  return token.length < MIN_TOKEN_CHARS ? text : text.replaceAll(token, REMOVED);
}

/** A link is passed on as text, and never followed. */
function partText(part: CallToolResult['content'][number]): string | undefined {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return part.uri;
  return part.type === 'resource' && 'text' in part.resource ? part.resource.text : undefined;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json, keepLongIntegers);
  } catch {
    return null;
  }
}

/** An id of twenty digits would be rounded to another. */
function keepLongIntegers(_key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? source : value;
}
