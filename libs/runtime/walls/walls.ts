// A wall is all that one service may have and do: its variables, keys, topics and Redis commands. A service that is
// broken into gains nothing beyond its wall. The other files here turn this table into NATS and Redis users.
import type { Topic } from '#libs/messages';

export const SERVICES = ['ingest', 'classifier', 'query', 'approval', 'audit'] as const;
export type ServiceName = (typeof SERVICES)[number];

/** What each key derived from `OPSGATE_SECRET` protects. */
export type KeyPurpose =
  /** Each service has a different `own` key. */
  | 'own'
  | 'bus'
  | 'pii'
  | 'conversations'
  | 'concealed'
  | 'signing'
  | 'verifying'
  | 'journals'
  | 'snapshot'
  | 'plans'
  | 'writes'
  | 'active'
  | 'signals'
  | 'watches'
  | 'team'
  | 'access'
  | 'audit'
  | 'chain';

/** All that one service may have and do. */
interface Wall {
  variables?: RegExp;
  /** Which of each source's credentials the service is given. */
  sources: ('read' | 'write')[];
  keys: KeyPurpose[];
  publishes: Topic[];
  consumes: Topic[];
  redis: {
    /** The keys that the service may read and write. Each of these fields is a list separated by spaces. */
    owns: string;
    reads: string;
    commands: string;
    channels?: string;
  };
}

const LIMITER = 'time zadd zcard zrange zrem zremrangebyscore pexpire pttl';
const BUDGET = 'time hget hgetall hmget hset hdel hincrby expire del zadd zrem zrange zrangebyscore zremrangebyscore';

/** What each service is trusted with. The services' environments, NATS users and Redis users are all built from it. */
export const WALLS: Record<ServiceName, Wall> = {
  ingest: {
    variables: /^(SLACK_\w+|OPSGATE_(PORT|ADMIN_KEY|AUDIT_URL|BANNER))$/,
    sources: [],
    keys: [
      'conversations',
      'concealed',
      'signing',
      'verifying',
      'active',
      'signals',
      'watches',
      'team',
      'access',
      'audit',
    ],
    publishes: [
      'received',
      'recipes',
      'watched',
      'unhurried',
      'programs',
      'proposed',
      'decided',
      'replies',
      'postings',
      'bulletins',
      'announcements',
      'events',
    ],
    consumes: ['replies', 'postings', 'bulletins', 'announcements', 'notices'],
    redis: {
      owns: `result:* sequels:* turns:* deadlines card:* changes changes:* frozen api-keys api-key-names console:*
        slack:* agent-* limiter:* team:* examples allowance:* clicks:* idempotency:* share:* revoked:*
        alerts:* watches watches:* bulletins:* signals signals:* public-channels`,
      reads: 'concealed:* budget:* active',
      commands: `${LIMITER} multi exec del exists expire getdel incr mget hdel hget hgetall hlen hmget hset hsetnx hvals
        hstrlen incrby lrange ltrim rpush zrangebyscore zrevrange zrevrangebyscore zscore publish subscribe`,
      channels: 'settled',
    },
  },
  classifier: {
    variables: /^(LLM_\w+|OPSGATE_MODEL_CONCURRENCY)$/,
    sources: [],
    keys: ['team'],
    publishes: ['unsure', 'recipes', 'programs', 'replies', 'announcements', 'events'],
    consumes: ['received', 'unsure'],
    redis: { owns: 'budget:*', reads: 'team:* writable allowance:*', commands: BUDGET },
  },
  query: {
    variables: /^(LLM_\w+|OPSGATE_MODEL_CONCURRENCY)$/,
    sources: ['read'],
    keys: ['concealed', 'journals', 'snapshot', 'writes', 'signals', 'team', 'audit'],
    publishes: ['programs', 'proposed', 'replies', 'announcements', 'events'],
    consumes: ['recipes', 'programs', 'watched', 'unhurried', 'applied'],
    redis: {
      owns: 'budget:* limiter:* concealed:* snapshot:* review:*',
      reads: 'team:* examples writable writes signals signals:* public-channels allowance:* snapshot-mark:*',
      commands: `${BUDGET} ${LIMITER} mget pexpiretime strlen`,
    },
  },
  approval: {
    sources: ['read', 'write'],
    keys: ['plans', 'writes', 'active', 'verifying'],
    publishes: ['applied', 'replies', 'notices', 'events'],
    consumes: ['proposed', 'decided'],
    redis: {
      owns: 'plan:* plans:* claim:* clicks:* timed:* active writable writes limiter:* snapshot-mark:*',
      reads: 'frozen revoked:*',
      commands: `${LIMITER} del exists expire pexpireat hdel hget hgetall hincrby hset hsetnx hvals zrangebyscore
        zremrangebyrank`,
    },
  },
  audit: {
    variables: /^(AUDIT_DATABASE_URL|OPSGATE_(DATA_DIR|AUDIT_PORT))$/,
    sources: [],
    keys: ['access', 'audit', 'chain'],
    publishes: [],
    consumes: ['events'],
    redis: { owns: '', reads: 'api-keys', commands: 'hget' },
  },
};
