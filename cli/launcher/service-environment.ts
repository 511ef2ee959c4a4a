// Decides which variables and keys each service is given. This is what keeps, say, the write tokens away from the
// service that runs generated code. The rules are `WALLS` in libs/runtime.
import { keyDigest } from '#libs/access';
import { deriveKey } from '#libs/base';
import { formerSecrets, variableNames, type Environment, type Policy } from '#libs/config';
import { publicKeyOf } from '#libs/messages';
import { keyVariables, withCredentials, WALLS, type KeyPurpose, type ServiceName } from '#libs/runtime';
import { catalogs } from '#libs/sources';

const FOR_EVERY_SERVICE = [
  /^(NATS_(URL|CREDS|TLS_CERT|TLS_KEY)|REDIS_(URL|TLS_CERT|TLS_KEY))$/,
  /^OPSGATE_(CONFIG|TEAM_DIR|LOG_LEVEL|HOST|METRICS_PORT)$/,
  /^(NODE_\w+|(HTTPS?|NO)_PROXY|SSL_CERT_\w+|TMPDIR)$/i,
];

function keyFor(service: ServiceName, purpose: KeyPurpose, secret: string): Buffer {
  if (purpose === 'verifying') return publicKeyOf(deriveKey(secret, 'signing'));
  return deriveKey(secret, purpose === 'own' ? `own:${service}` : purpose);
}

/** The part of the environment that one service may see, with its own users and keys in place of the secret. */
export function environmentFor(service: ServiceName, env: Environment, secret: string, policy: Policy): Environment {
  const wall = WALLS[service];
  // The approval service reads sources only to check their state, so it gets tokens only for sources that it can
  // change.
  const reached = catalogs.filter(({ changes }) => changes || !wall.sources.includes('write'));
  const credentials = reached.flatMap((catalog) =>
    wall.sources.flatMap((kind) => variableNames(catalog, policy, kind)),
  );
  const allowed = (name: string): boolean =>
    [...FOR_EVERY_SERVICE, wall.variables].some((pattern) => pattern?.test(name)) || credentials.includes(name);
  const purposes: KeyPurpose[] = ['own', 'bus', 'pii', ...wall.keys];
  const former = formerSecrets(env);
  const keys = purposes.flatMap((purpose) =>
    keyVariables(purpose, [keyFor(service, purpose, secret), ...former.map((each) => keyFor(service, purpose, each))]),
  );
  return {
    ...Object.fromEntries([...Object.entries(env).filter(([name]) => allowed(name)), ...keys]),
    ...(env.NATS_URL && { NATS_URL: withCredentials(env.NATS_URL, service, secret) }),
    ...(env.REDIS_URL && { REDIS_URL: withCredentials(env.REDIS_URL, service, secret) }),
    ...(purposes.includes('access') &&
      env.OPSGATE_ADMIN_KEY && { OPSGATE_ADMIN_DIGEST: keyDigest(env.OPSGATE_ADMIN_KEY) }),
  };
}
