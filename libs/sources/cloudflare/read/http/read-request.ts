// Turns an allowed read into an HTTP request, and its reply into a result with no secrets.
import { z } from 'zod';
import type { Instance } from '#libs/sources/kit';
import type { Read, RestRead } from '../../catalog/rules/index.ts';
import { createClient, type Client, type HttpReply, type HttpRequest } from './client.ts';
import { lacksRuleset, openEnvelope, success, type Envelope } from './envelope.ts';
import { maskSecrets } from './mask.ts';

const Variables = z.object({
  CLOUDFLARE_READ_TOKEN: z.string().trim().min(1),
  CLOUDFLARE_ACCOUNT_ID: z.string().trim().optional(),
  CLOUDFLARE_BASE_URL: z.string().optional(),
});

export interface Credentials {
  token: string;
  accountId: string | undefined;
  client: Client;
}

export function readCredentials({ variables }: Instance): Credentials {
  const { CLOUDFLARE_READ_TOKEN: token, CLOUDFLARE_ACCOUNT_ID, CLOUDFLARE_BASE_URL } = Variables.parse(variables);
  return {
    token,
    accountId: CLOUDFLARE_ACCOUNT_ID || undefined,
    client: createClient({ token, baseUrl: CLOUDFLARE_BASE_URL }),
  };
}

export function toHttpRequest(read: Read): HttpRequest {
  return read.kind === 'graphql'
    ? { method: 'post', path: '/graphql', body: read.body }
    : { method: 'get', path: read.path, query: read.query, jurisdiction: read.jurisdiction };
}

export function isEntryPoint({ route }: RestRead): boolean {
  return route.template.endsWith('/entrypoint');
}

/** Returns the contents of a read's reply, with secrets masked. Throws if the reply reports a failure. */
export function openReply(read: Read, reply: HttpReply): Envelope {
  if (read.kind === 'graphql') {
    return openEnvelope(reply, read.zoneIds.length > 0 ? 'Analytics Read' : 'Account Analytics Read');
  }
  // A phase has no entry point until its first rule is made. That is an answer, not a failure.
  if (isEntryPoint(read) && lacksRuleset(reply)) return success(null);
  const envelope = openEnvelope(reply, read.route.permission);
  return read.unmasked ? envelope : { ...envelope, result: maskSecrets(envelope.result) };
}
