import { hash } from 'node:crypto';
import { KEY_PREFIX, payloadKey } from '#libs/messages';
import { derivePassword, serverUser, type Identity } from './identities.ts';
import { SERVICES, WALLS, type ServiceName } from './walls.ts';

/** The commands that every service needs in order to connect and to pass large payloads. */
const COMMON_COMMANDS = 'ping info select quit get set unlink';

/** The `user` lines of a Redis server's configuration or ACL file. */
export function redisUsers(secret: string): string {
  const user = (identity: Identity, rules: string[]): string =>
    `user ${serverUser(identity)} on #${hash('sha256', derivePassword('redis', identity, secret))} ${rules.join(' ')}`;
  return [
    // With a bare "off", Redis 7.0 drops transactions when it replays its append-only file.
    'user default off ~* &* +@all',
    user('setup', ['~*', '&*', '+@all']),
    ...SERVICES.map((service) => user(service, aclRules(service))),
  ].join('\n');
}

function aclRules(service: ServiceName): string[] {
  const { redis, publishes, consumes } = WALLS[service];
  const each = (rule: string, words = ''): string[] => [...new Set(words.match(/\S+/g))].map((word) => rule + word);
  return [
    ...each(`~${KEY_PREFIX}`, redis.owns),
    ...each(`%R~${KEY_PREFIX}`, redis.reads),
    ...publishes.map((topic) => `%W~${KEY_PREFIX}${payloadKey(topic, '*')}`),
    ...consumes.map((topic) => `~${KEY_PREFIX}${payloadKey(topic, '*')}`),
    'resetchannels',
    ...each(`&${KEY_PREFIX}`, redis.channels),
    '-@all',
    ...each('+', `${COMMON_COMMANDS} ${redis.commands}`),
    // A script may be given any of opsgate's keys, since it may only read some of them. Each command inside the script
    // is still checked against the rules above.
    ...(redis.owns ? [`(~${KEY_PREFIX}* +eval +evalsha)`] : []),
  ];
}
