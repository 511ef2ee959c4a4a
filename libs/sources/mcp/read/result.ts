import type { CallToolResult } from '@modelcontextprotocol/client';
import { clipBetweenValues } from '#libs/base';
import { REMOVED } from '#libs/privacy';
import type { Endpoint } from './connection.ts';

/**
 * A token shorter than this is only a placeholder. It is not removed from results, because that would damage ordinary
 * text.
 */
const MIN_TOKEN_CHARS = 8;
/** How Cloudflare's Code Mode server marks JSON that it has cut and yet kept valid. */
const CUT_UPSTREAM = '--- TRUNCATED ---';

/** What a program gets from a tool. */
export interface ToolResult {
  text: string;
  /**
   * The tool's structured result, or else its text parsed as JSON. Null if there is no JSON, or if the JSON is too
   * large.
   */
  data: unknown;
  /** True if part of the result was cut, by opsgate or by the server, or was not text. */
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

/**
 * Removes the server's token from a text. A server may echo the request's headers, and a result is passed on to
 * services that must not have the token.
 */
export function withoutToken(text: string, { token = '' }: Endpoint): string {
  return token.length < MIN_TOKEN_CHARS ? text : text.replaceAll(token, REMOVED);
}

/** Returns the text of one part of a result, if it has any. A link is passed on as text, and is never followed. */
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

/** Keeps a very long integer as a string. As a number, an id of twenty digits would be rounded to a different id. */
function keepLongIntegers(_key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? source : value;
}
