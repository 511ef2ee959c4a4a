import { digestOf } from '#libs/api-keys';
import { publicKeyOf } from '#libs/approvals';
import { variablesOf, type Environment, type Policy } from '#libs/config';
import { catalogs } from '#libs/connectors';
import { deriveKey } from '#libs/keys';

export const SERVICES = ['ingest', 'classifier', 'query', 'approval', 'audit'] as const;
export type ServiceName = (typeof SERVICES)[number];

/** What each key derived from `OPSGATE_SECRET` protects. */
export type Purpose =
  | 'bus'
  | 'pii'
  | 'conversations'
  | 'concealed'
  | 'signing'
  | 'verifying'
  | 'journals'
  | 'plans'
  | 'team'
  | 'access'
  | 'audit'
  | 'chain';

interface Needs {
  variables?: RegExp;
  /** Which credentials of each source. */
  sources: ('read' | 'write')[];
  keys: Purpose[];
}

const SHARED =
  /^(NATS_URL|REDIS_URL|OPSGATE_(CONFIG|TEAM_DIR|LOG_LEVEL)|NODE_\w+|(HTTPS?|NO)_PROXY|SSL_CERT_\w+|TMPDIR)$/i;

/** The whole of who is trusted with what. */
const NEEDS: Record<ServiceName, Needs> = {
  ingest: {
    variables: /^(SLACK_\w+|OPSGATE_(HOST|PORT|ADMIN_KEY|AUDIT_URL|BANNER))$/,
    sources: [],
    keys: ['conversations', 'concealed', 'signing', 'team', 'access', 'audit'],
  },
  classifier: { variables: /^LLM_\w+$/, sources: [], keys: ['team'] },
  query: { variables: /^LLM_\w+$/, sources: ['read'], keys: ['concealed', 'journals', 'team', 'audit'] },
  approval: { sources: ['read', 'write'], keys: ['plans', 'verifying'] },
  audit: {
    variables: /^(AUDIT_DATABASE_URL|OPSGATE_(DATA_DIR|HOST|AUDIT_PORT))$/,
    sources: [],
    keys: ['access', 'audit', 'chain'],
  },
};

export const keyVariable = (purpose: Purpose): string => `OPSGATE_KEY_${purpose.toUpperCase()}`;

const keyFor = (purpose: Purpose, secret: string): Buffer =>
  purpose === 'verifying' ? publicKeyOf(deriveKey(secret, 'signing')) : deriveKey(secret, purpose);

/** The part of the environment that one service may see, with its keys in place of the secret. */
export function environmentFor(service: ServiceName, env: Environment, secret: string, policy: Policy): Environment {
  const needs = NEEDS[service];
  // To check state, approval reads the sources that it writes, and no others.
  const reached = catalogs.filter(({ changes }) => changes || !needs.sources.includes('write'));
  const credentials = reached.flatMap((catalog) => needs.sources.flatMap((kind) => variablesOf(catalog, policy, kind)));
  const allowed = (name: string): boolean =>
    SHARED.test(name) || needs.variables?.test(name) || credentials.includes(name);
  const purposes: Purpose[] = ['bus', 'pii', ...needs.keys];
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => allowed(name))),
    ...Object.fromEntries(purposes.map((purpose) => [keyVariable(purpose), keyFor(purpose, secret).toString('hex')])),
    ...(purposes.includes('access') &&
      env.OPSGATE_ADMIN_KEY && { OPSGATE_ADMIN_DIGEST: digestOf(env.OPSGATE_ADMIN_KEY) }),
  };
}
