import { hash, randomBytes, randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { OpsError, type Sealer } from '#libs/base';
import { openRevocations } from '#libs/changes';
import { resealHash } from '#libs/runtime';

const ADMIN = 'admin';
const BY_DIGEST = 'api-keys';
const BY_NAME = 'api-key-names';

export const Role = z.enum(['ask', 'approve', 'audit']);
export type Role = z.infer<typeof Role>;

/** The tools of the MCP server, in the order in which it lists them. */
export const AgentTool = z.enum(['ask', 'search', 'execute', 'status']);
export type AgentTool = z.infer<typeof AgentTool>;

const lowerCase = z.string().trim().toLowerCase();

/** What an admin sends to make a key. `sources` are the names that can be granted. */
export const newKeySchema = (sources: string[]): z.ZodType<NewKey> =>
  z
    .strictObject({
      name: lowerCase.regex(
        /^[\p{L}\d][\p{L}\d._@-]{0,63}$/u,
        'Use up to 64 letters, digits, dots, dashes or underscores',
      ),
      /** The person behind the key; the key's own name when left out. */
      owner: lowerCase.min(1).max(200).optional(),
      roles: z.array(lowerCase.pipe(Role)).min(1),
      /** Granted on top of the sources that everyone has. */
      sources: z.array(lowerCase.pipe(z.enum(sources))).default([]),
      /** Makes it an agent's key: it opens these MCP tools, and nothing else. */
      tools: z.array(lowerCase.pipe(AgentTool)).min(1).optional(),
      /** Its MCP results show emails, addresses and the like as they are. */
      untokenized: z.boolean().optional(),
    })
    .refine(
      ({ tools, roles }) => !tools || roles.every((role) => role === 'ask'),
      'A key with tools can have only the ask role',
    );

const ApiKey = z.object({
  version: z.literal(1),
  /** Owns the key's conversations, so a later key of the same name inherits nothing. */
  id: z.string(),
  name: z.string(),
  owner: z.string(),
  roles: z.array(Role),
  sources: z.array(z.string()),
  tools: z.array(AgentTool).optional(),
  untokenized: z.boolean().optional(),
  createdAt: z.string(),
});
export type ApiKey = z.infer<typeof ApiKey>;

type NewKey = Omit<ApiKey, 'version' | 'id' | 'createdAt' | 'owner'> & { owner?: string | undefined };

export interface ApiKeys {
  authenticate(secret: string): Promise<ApiKey | undefined>;
  /** The secret is returned this once; only its hash is stored. */
  create(spec: NewKey): Promise<ApiKey & { key: string }>;
  list(): Promise<ApiKey[]>;
  /** Also voids its open requests and approvals. False when there is no such key. */
  revoke(name: string): Promise<boolean>;
  reseal(): Promise<void>;
}

interface Options {
  redis: Redis;
  /** Sealing a record keeps any other user of Redis from minting a key. */
  sealer: Sealer;
  /** The `keyDigest` of the admin key, which is all that a service needs to recognize it. */
  adminDigest: string | undefined;
  defaultSources: string[];
}

export const isAdmin = ({ id }: ApiKey): boolean => id === ADMIN;

export const keyDigest = (secret: string): string => hash('sha256', secret);

const CREATE = `
if redis.call('HSETNX', KEYS[1], ARGV[1], ARGV[2]) == 0 then return 0 end
return redis.call('HSET', KEYS[2], ARGV[2], ARGV[3])`;

export function createApiKeys({ redis, sealer, adminDigest, defaultSources }: Options): ApiKeys {
  const admin: ApiKey = {
    version: 1,
    id: ADMIN,
    name: ADMIN,
    owner: ADMIN,
    roles: Role.options,
    sources: ['*'],
    createdAt: '',
  };
  const open = (digest: string, sealed: Buffer): ApiKey => ApiKey.parse(sealer.open(sealed, `api-key:${digest}`));
  const revocations = openRevocations(redis);
  const voidUntil = (name: string, until: number): Promise<unknown> =>
    revocations.revoke(`key:${name}`, ['ask', 'approve'], until);

  return {
    async authenticate(secret) {
      const digest = keyDigest(secret);
      if (digest === adminDigest) return admin;
      const sealed = await redis.hgetBuffer(BY_DIGEST, digest);
      return sealed ? open(digest, sealed) : undefined;
    },
    async create({ name, owner = name, roles, sources, tools, untokenized }) {
      const key = `opsg_${randomBytes(32).toString('base64url')}`;
      const record: ApiKey = {
        version: 1,
        id: randomUUID(),
        name,
        owner,
        roles: [...new Set(roles)],
        sources: [...new Set([...defaultSources, ...sources])],
        tools: tools && [...new Set(tools)],
        untokenized,
        createdAt: new Date().toISOString(),
      };
      const digest = keyDigest(key);
      const sealed = sealer.seal(record, `api-key:${digest}`);
      if (name === ADMIN || !(await redis.eval(CREATE, 2, BY_NAME, BY_DIGEST, name, digest, sealed))) {
        throw new OpsError(`A key named ${name} exists. Revoke it, or choose another name.`, { code: 'key_exists' });
      }
      // What an earlier key of this name asked for or approved stays void.
      if (await revocations.isRevoked(`key:${name}`, 'ask', record.createdAt)) await voidUntil(name, Date.now());
      return { ...record, key };
    },
    async list() {
      const records = Object.entries(await redis.hgetallBuffer(BY_DIGEST));
      return records.map(([digest, sealed]) => open(digest, sealed)).sort((a, b) => a.name.localeCompare(b.name));
    },
    async revoke(name) {
      const digest = await redis.hget(BY_NAME, name);
      if (!digest) return false;
      // Void for all time, since a call that has already been authenticated may get its timestamp after this.
      await voidUntil(name, Number.MAX_SAFE_INTEGER);
      await redis.multi().hdel(BY_DIGEST, digest).hdel(BY_NAME, name).exec();
      return true;
    },
    reseal: () => resealHash(redis, BY_DIGEST, sealer, 'api-key'),
  };
}
