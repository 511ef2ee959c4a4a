import { hash } from 'node:crypto';
import { CLIENT_INFO_META_KEY } from '@modelcontextprotocol/server';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { ApiKey } from '#libs/access';
import type { Service } from '#libs/runtime';
import { keySubject, conversationPrefix } from '../http/caller.ts';
import type { Envelope } from '../requests/intake.ts';

const MAX_NAME_CHARS = 64;
const REMEMBER_SECONDS = 30 * 24 * 3_600;

/** The key proves who is calling. The name is only what the client calls itself, and is used in the audit log. */
export interface Agent {
  key: ApiKey;
  name: string;
}

const ClientInfo = z.object({ name: z.string().trim().min(1).max(1_000) });
const WithClientInfo = z.object({ params: z.object({ _meta: z.object({ [CLIENT_INFO_META_KEY]: ClientInfo }) }) });
const Initialize = z.object({ method: z.literal('initialize'), params: z.object({ clientInfo: ClientInfo }) });

export const UNNAMED = 'unnamed';

/** All of a key's MCP calls are one conversation, so that a personal-data token means the same value in every call. */
export const agentConversation = (key: ApiKey): string => `${conversationPrefix(key)}mcp`;

export function agentSubject({ key, name }: Agent): Omit<Envelope, 'asOf'> {
  return { ...keySubject(key), origin: { surface: 'mcp', agent: name }, conversation: agentConversation(key) };
}

/**
 * Finds the name of the calling agent. A client of the 2026 protocol gives its name with every call. A 2025 client
 * gives its name only once, so that name is kept in Redis.
 */
export async function identify(
  { redis, tokenizer }: Pick<Service, 'redis' | 'tokenizer'>,
  key: ApiKey,
  { body, headers }: FastifyRequest,
): Promise<Agent> {
  const named = (given: string): Agent => {
    const tokenized = tokenizer({ conversation: agentConversation(key) }).tokenize(given);
    return {
      key,
      name: tokenized
        .replaceAll(/[^\p{L}\d._[\]-]+/gu, '-')
        .slice(0, MAX_NAME_CHARS)
        .toWellFormed(),
    };
  };
  const stated = WithClientInfo.safeParse(body).data?.params['_meta'][CLIENT_INFO_META_KEY];
  if (stated) return named(stated.name);

  const redisKey = `agent-name:${key.id}:${hash('sha256', headers['user-agent'] ?? '')}`;
  const greeting = Initialize.safeParse(body).data?.params.clientInfo;
  if (!greeting) return { key, name: (await redis.get(redisKey)) ?? UNNAMED };
  const agent = named(greeting.name);
  await redis.set(redisKey, agent.name, 'EX', REMEMBER_SECONDS);
  return agent;
}
