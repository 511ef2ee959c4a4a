import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { clipBetweenValues, OpsError } from '#libs/base';
import { timeout, unauthorized, unreachable } from '#libs/sources/kit';
import type { Endpoint } from './connection.ts';
import { withoutToken } from './result.ts';

const MAX_QUOTE_CHARS = 500;
/** JSON-RPC's and MCP's codes for a request that was turned away before any tool ran. */
const TURNED_AWAY = new Set([-32_700, -32_600, -32_601, -32_602, -32_020, -32_021, -32_022]);
/**
 * The HTTP statuses that prove that a request was refused. Not every 4xx does: a proxy may answer 408 or 499 to a
 * request that it did pass on.
 */
const REFUSING_STATUSES = new Set([400, 401, 403, 404, 405, 406, 413, 415, 422, 429]);

/** Whether the error proves that the tool did not run. */
export function provesNotRun(error: unknown): boolean {
  if (error instanceof SdkHttpError) return REFUSING_STATUSES.has(error.status);
  // The SDK reports a malformed result as an SdkError, so a ProtocolError here is the server's own.
  return error instanceof ProtocolError && TURNED_AWAY.has(error.code);
}

/** Turns any failure into an `OpsError` whose message holds no address and no credential. */
export function toOpsError(error: unknown, endpoint: Endpoint): OpsError {
  const { title, variable } = endpoint;
  if (error instanceof OpsError) return error;
  if (error instanceof ProtocolError) return reported(endpoint, error.message);
  if (error instanceof SdkHttpError) {
    const detail = `HTTP ${error.status}`;
    return [401, 403].includes(error.status) ? unauthorized(title, detail, variable) : unreachable(title, detail);
  }
  if (error instanceof Error && error.name === 'InsufficientScopeError')
    return unauthorized(title, 'HTTP 403', variable);
  if (error instanceof Error && error.name === 'TimeoutError') return timeout(title);
  if (!(error instanceof SdkError)) return unreachable(title, 'no MCP answer');
  return error.code === SdkErrorCode.RequestTimeout ? timeout(title) : unreachable(title, error.code);
}

/** Makes an error that quotes the server's message, and says that the message came from the server. */
export function reported(endpoint: Endpoint, message: string): OpsError {
  const quote = JSON.stringify(clipBetweenValues(withoutToken(message, endpoint), MAX_QUOTE_CHARS));
  return new OpsError(
    {
      en: `${endpoint.title} reported an error: ${quote}.`,
      ko: `${endpoint.title} 서버가 오류를 보고했습니다: ${quote}.`,
    },
    { code: 'tool_error' },
  );
}
