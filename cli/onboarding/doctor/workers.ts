import { setTimeout as sleep } from 'node:timers/promises';
import type { JetStreamManager } from '@nats-io/jetstream';
import { CONSUMER, streamName } from '#libs/messages';
import { SERVICES, WALLS, type ServiceName } from '#libs/runtime';
import { fault, ok, type Finding } from '#libs/sources/kit';

/** A service asks for nothing between two pulls, or while it is busy, so one look is not enough. */
const LOOKS = 4;
const PAUSE_MS = 250;

/** A service that runs is waiting for messages on its queues. With `isUp`, a launcher says that all of them do. */
export async function checkServices({ consumers }: JetStreamManager, isUp: boolean): Promise<Finding> {
  async function isDown(service: ServiceName): Promise<boolean> {
    for (let look = 0; look < LOOKS; look++) {
      const queues = await Promise.all(
        WALLS[service].consumes.map((topic) => consumers.info(streamName(topic), CONSUMER)),
      );
      if (queues.some(({ num_waiting }) => num_waiting > 0)) return false;
      await sleep(PAUSE_MS);
    }
    return true;
  }

  const verdicts = await Promise.all(SERVICES.map(isDown));
  const down = SERVICES.filter((_, index) => verdicts[index]);
  if (down.length === 0) return ok('Every service is taking work.');
  if (down.length === SERVICES.length && !isUp) return ok('No service is running.');
  return fault(`No replica of ${down.join(' or ')} is taking work.`, 'Its output says why it stopped.');
}
