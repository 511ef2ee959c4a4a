import { hash } from 'node:crypto';
import { CLIENT_INFO_META_KEY } from '@modelcontextprotocol/server';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { ApiKey } from '#libs/access';
import type { Service } from '#libs/runtime';
import { openingOf, realmOf } from '../http/caller.ts';
import type { Submission } from '../surface.ts';

const MAX_NAME_CHARS = 64;
const REMEMBER_SECONDS = 30 * 24 * 3_600;

/** The key is proof; the name is only what the client calls itself. */
export interface Agent {
  key: ApiKey;
  name: string;
}

const ClientInfo = z.object({ name: z.string().trim().min(1).max(1_000) });
const Enveloped = z.object({ params: z.object({ _meta: z.object({ [CLIENT_INFO_META_KEY]: ClientInfo }) }) });
const Initialize = z.object({ method: z.literal('initialize'), params: z.object({ clientInfo: ClientInfo }) });

export const UNNAMED = 'unnamed';

/** All of a key's MCP calls are one conversation, so that a token means the same in each of them. */
export const conversationOf = (key: ApiKey): string => `${realmOf(key)}mcp`;

export function openingBy({ key, name }: Agent): Omit<Submission, 'input'> {
  return { ...openingOf(key), origin: { surface: 'mcp', agent: name }, conversation: conversationOf(key) };
}

/** A 2026 client gives its name with every call. A 2025 client gives it once, so it is kept for every replica. */
export async function identify(service: Service, key: ApiKey, { body, headers }: FastifyRequest): Promise<Agent> {
  const named = (given: string): Agent => {
    const tokenized = service.tokenizer({ conversation: conversationOf(key) }).tokenize(given);
    return {
      key,
      name: tokenized
        .replaceAll(/[^\p{L}\d._[\]-]+/gu, '-')
        .slice(0, MAX_NAME_CHARS)
        .toWellFormed(),
    };
  };
  const stated = Enveloped.safeParse(body).data?.params['_meta'][CLIENT_INFO_META_KEY];
  if (stated) return named(stated.name);

  const place = `agent-name:${key.id}:${hash('sha256', headers['user-agent'] ?? '')}`;
  const greeting = Initialize.safeParse(body).data?.params.clientInfo;
  if (!greeting) return { key, name: (await service.redis.get(place)) ?? UNNAMED };
  const agent = named(greeting.name);
  await service.redis.set(place, agent.name, 'EX', REMEMBER_SECONDS);
  return agent;
}
