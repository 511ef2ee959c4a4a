import { CONSUMER, inboxOf, streamOf, subjectOf, type Topic } from '#libs/messages';
import { passwordOf, userOf, type Identity } from './identities.ts';
import { SERVICES, WALLS, type ServiceName } from './walls.ts';

/** The `authorization` block of a NATS server's configuration. */
export function natsUsers(secret: string): string {
  const login = (identity: Identity): object => ({
    user: userOf(identity),
    password: passwordOf('nats', identity, secret),
  });
  const services = SERVICES.map((service) => ({ ...login(service), permissions: permissionsOf(service) }));
  return `authorization ${JSON.stringify({ users: [login('setup'), ...services] }, undefined, 2)}`;
}

function permissionsOf(service: ServiceName): object {
  const { publishes, consumes } = WALLS[service];
  return {
    publish: { allow: [...publishes.map(subjectOf), ...consumes.flatMap(subjectsToConsume)] },
    subscribe: { allow: [`${inboxOf(service)}.>`] },
  };
}

function subjectsToConsume(topic: Topic): string[] {
  const consumer = `${streamOf(topic)}.${CONSUMER}`;
  return [
    `$JS.API.CONSUMER.INFO.${consumer}`,
    `$JS.API.CONSUMER.MSG.NEXT.${consumer}`,
    `$JS.ACK.${consumer}.>`,
    // Newer servers may put a domain and an account first.
    `$JS.ACK.*.*.${consumer}.>`,
    subjectOf(`dead.${topic}`),
  ];
}
