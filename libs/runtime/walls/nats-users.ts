import { CONSUMER, inboxPrefix, streamName, subjectName, type Topic } from '#libs/messages';
import { SERVER_REPORTS } from '../bus/server-checks.ts';
import { derivePassword, userIn, serverUser, type Identity } from './identities.ts';
import { SERVICES, WALLS, type ServiceName } from './walls.ts';

/**
 * The prefix under which a service's account imports the JetStream API. Under the usual `$JS.API`, the server would
 * answer that the account has no JetStream.
 */
const IMPORTED_API = 'opsgate.api';

const SYSTEM_ACCOUNT = '$SYS';

const asImported = (subject: string): string => subject.replace('$JS.API', IMPORTED_API);

/** The JetStream API prefix for an address that signs in as a service's user. Undefined for any other address. */
export function apiPrefixFor(url = ''): string | undefined {
  return SERVICES.some((service) => userIn(url) === serverUser(service)) ? IMPORTED_API : undefined;
}

/**
 * The `accounts` block of a NATS server's configuration. The queues live in the set-up identity's account, and each
 * service has an account that imports only its own subjects. Permissions alone would not be enough: NATS does not check
 * a reply subject, so a client in the queues' account could make the server itself delete a queue.
 */
export function natsUsers(secret: string): string {
  const login = (identity: Identity): object => ({
    user: serverUser(identity),
    password: derivePassword('nats', identity, secret),
  });

  const exports = [...new Set(SERVICES.flatMap(allowedSubjects))].map((subject) => ({
    service: subject,
    accounts: SERVICES.filter((service) => allowedSubjects(service).includes(subject)).map(serverUser),
    // One pull is answered by many messages.
    response_type: subject.includes('.MSG.NEXT.') ? 'stream' : 'singleton',
  }));
  const services = SERVICES.map((service): [string, object] => {
    const subjects = allowedSubjects(service);
    const permissions = {
      publish: { allow: subjects.map(asImported) },
      subscribe: { allow: [`${inboxPrefix(service)}.>`] },
    };
    const imports = subjects.map((subject) => ({
      service: { account: serverUser('setup'), subject },
      to: asImported(subject),
    }));
    return [serverUser(service), { users: [{ ...login(service), permissions }], imports }];
  });

  // The launcher and `doctor` ask the server whether it syncs to disk, and whether it can still store messages.
  const reports = Object.values(SERVER_REPORTS);
  const system = { exports: reports.map((service) => ({ service, accounts: [serverUser('setup')] })) };
  const imports = reports.map((subject) => ({ service: { account: SYSTEM_ACCOUNT, subject } }));

  const queues = { jetstream: 'enabled', users: [login('setup')], exports, imports };
  const accounts = { [SYSTEM_ACCOUNT]: system, [serverUser('setup')]: queues, ...Object.fromEntries(services) };
  return `accounts ${JSON.stringify(accounts, undefined, 2)}`;
}

function allowedSubjects(service: ServiceName): string[] {
  const { publishes, consumes } = WALLS[service];
  return [...publishes.map(subjectName), ...consumes.flatMap(subjectsToConsume)];
}

function subjectsToConsume(topic: Topic): string[] {
  const consumer = `${streamName(topic)}.${CONSUMER}`;
  return [
    `$JS.API.CONSUMER.INFO.${consumer}`,
    `$JS.API.CONSUMER.MSG.NEXT.${consumer}`,
    `$JS.ACK.${consumer}.>`,
    // Newer servers may put an empty domain and an account before the stream's name in an acknowledgement's subject.
    `$JS.ACK._.*.${consumer}.>`,
    subjectName(`dead.${topic}`),
  ];
}
