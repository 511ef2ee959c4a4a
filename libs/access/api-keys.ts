import { hash, randomBytes, randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { OpsError, type Sealer } from '#libs/base';
import { openRevocations } from '#libs/changes';
import type { Asker } from '#libs/messages';
import { resealHash } from '#libs/runtime';

const ADMIN = 'admin';
const BY_DIGEST = 'api-keys';
const BY_NAME = 'api-key-names';

export const Role = z.enum(['ask', 'approve', 'audit', 'alert']);
export type Role = z.infer<typeof Role>;

/** The tools of the MCP server, in the order in which it lists them. */
export const AgentTool = z.enum(['ask', 'search', 'execute', 'status']);
export type AgentTool = z.infer<typeof AgentTool>;

const lowerCase = z.string().trim().toLowerCase();

/** The schema of an admin's request for a new key. `sources` names the sources that can be granted. */
export const newKeySchema = (sources: string[]): z.ZodType<NewKey> =>
  z
    .strictObject({
      name: lowerCase.regex(
        /^[\p{L}\d][\p{L}\d._@-]{0,63}$/u,
        'Use up to 64 letters, digits, dots, dashes or underscores',
      ),
      /** The person who holds the key. It defaults to the key's name. */
      owner: lowerCase.min(1).max(200).optional(),
      roles: z.array(lowerCase.pipe(Role)).min(1),
      /** The sources that the key is granted in addition to the sources that everyone has. */
      sources: z.array(lowerCase.pipe(z.enum(sources))).default([]),
      /** If set, the key is for an AI agent. The key can then use these MCP tools, and nothing else. */
      tools: z.array(lowerCase.pipe(AgentTool)).min(1).optional(),
      /** If true, the key's MCP results show personal data, such as emails and addresses, instead of tokens. */
      untokenized: z.boolean().optional(),
    })
    .refine(
      ({ tools, roles }) => !tools || roles.every((role) => role === 'ask'),
      'A key with tools can have only the ask role',
    )
    .refine(
      ({ roles }) => !roles.includes('alert') || roles.every((role) => role === 'alert'),
      'A key with the alert role can have no other, because it is stored in a system that sends alerts',
    );

const ApiKey = z.object({
  version: z.literal(1),
  /** Conversations belong to this id, so a later key with the same name does not inherit them. */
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
  find(name: string): Promise<ApiKey | undefined>;
  /** Creates a key. Its secret is returned only this once, because only the secret's hash is stored. */
  create(spec: NewKey): Promise<ApiKey & { key: string }>;
  list(): Promise<ApiKey[]>;
  /** Deletes a key, and voids its open requests and approvals. Returns false when there is no such key. */
  revoke(name: string): Promise<boolean>;
  reseal(): Promise<void>;
}

interface Options {
  redis: Redis;
  /** Encrypts and authenticates the key records, so that no other user of Redis can forge a key. */
  sealer: Sealer;
  /** The `keyDigest` of the admin key, which is all that a service needs to recognize it. */
  adminDigest: string | undefined;
  defaultSources: string[];
}

export const isAdmin = ({ id }: ApiKey): boolean => id === ADMIN;

export function keyAsker({ name, owner, roles, sources }: ApiKey): Asker {
  return { id: `key:${name}`, sources, person: owner, memberships: roles.map((role) => `role:${role}`) };
}

/** A sender's key delivers alerts, and does nothing else. */
export const isSender = ({ roles }: ApiKey): boolean => roles.every((role) => role === 'alert');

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

  async function byDigest(digest: string | null | undefined): Promise<ApiKey | undefined> {
    if (!digest) return undefined;
    if (digest === adminDigest) return admin;
    const sealed = await redis.hgetBuffer(BY_DIGEST, digest);
    return sealed ? open(digest, sealed) : undefined;
  }

  return {
    authenticate: (secret) => byDigest(keyDigest(secret)),
    find: async (name) => byDigest(name === ADMIN ? adminDigest : await redis.hget(BY_NAME, name)),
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
      // If an earlier key had this name, its requests and approvals stay void. Only new ones are valid.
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
      // The revocation has no end time, because a call that is already authenticated may get its timestamp later.
      await voidUntil(name, Number.MAX_SAFE_INTEGER);
      await redis.multi().hdel(BY_DIGEST, digest).hdel(BY_NAME, name).exec();
      return true;
    },
    reseal: () => resealHash(redis, BY_DIGEST, sealer, 'api-key'),
  };
}
