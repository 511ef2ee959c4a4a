// Stores a delivery. Nothing here waits for Slack or for a source, so the sender is answered at once.
import { randomUUID } from 'node:crypto';
import { OpsError } from '#libs/base';
import { placeId, type Place } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { toEpisode } from './episode.ts';
import { conversationOf, firingIn, type Thread } from './group.ts';
import { namesOf } from './look.ts';
import { merge, withoutOld } from './merge.ts';
import { admit, type Wish } from './rations.ts';
import { routeOf } from './routing.ts';
import { digest, type Delivery } from './senders.ts';
import type { GroupStore } from './store.ts';

/** How many deliveries one replica stores at once. */
const MAX_WAITING = 1_000;
/** How often a write is tried again because another replica wrote the same group first. */
const MAX_ATTEMPTS = 100;
/** Grafana fires these when a rule cannot be evaluated. They say nothing about a site. */
const ABOUT_GRAFANA = new Set(['DatasourceNoData', 'DatasourceError']);

/** Resolves with the ids of the groups, once they are durably stored. `principal` is the asker id of the sender's key. */
export type TakeDelivery = (principal: string, delivery: Delivery) => Promise<string[]>;

interface IntakeOptions extends Pick<Service, 'redis' | 'policy' | 'tokenizer' | 'now'> {
  store: GroupStore;
}

const overloaded = (): OpsError =>
  new OpsError('Too many alerts are waiting, so these were not stored. Send them again.', {
    code: 'alerts_overloaded',
    retryable: true,
  });

export function createAlertIntake({ redis, policy, tokenizer, now, store }: IntakeOptions): TakeDelivery {
  /** The last write of each group that this replica has begun. The next one waits for it. */
  const writing = new Map<string, Promise<unknown>>();
  let waiting = 0;

  function wishFor(thread: Thread, { alerts, isTest }: Delivery): Wish['kind'] {
    if (isTest) return 'test';
    if (firingIn(thread).every(({ name }) => ABOUT_GRAFANA.has(name))) return 'plain';
    return alerts.some((alert) => !alert.endsAt && routeOf(alert, policy.alerts).diagnose) ? 'diagnosis' : 'look';
  }

  async function write(id: string, principal: string, place: Place, delivery: Delivery): Promise<void> {
    const threadId = randomUUID();
    const tokens = tokenizer(conversationOf(id));
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      const { group, revision: last, told } = await store.read(id);
      const [revision, at] = [last + 1, now()];
      const threads = merge(withoutOld(group?.threads ?? [], told), delivery, {
        revision,
        now: at,
        threadId,
        toEpisode: (alert) => toEpisode(alert, tokens),
      });
      if (threads.every((thread) => thread.revision < revision)) return;
      const opened = threads.find((thread) => thread.id === threadId);
      if (opened) {
        const names = namesOf(firingIn(opened))[0]?.length ?? 0;
        opened.telling = await admit(redis, { thread: threadId, place, kind: wishFor(opened, delivery), names }, at);
      }
      const { sender } = delivery;
      const since = new Date(at).toISOString();
      const outcome = await store.write({ version: 1, id, revision, sender, principal, since, place, threads });
      if (outcome === 'written') return;
      if (outcome === 'full') break;
    }
    throw overloaded();
  }

  async function inTurn(id: string, work: () => Promise<void>): Promise<void> {
    const own = (writing.get(id) ?? Promise.resolve()).then(work, work);
    writing.set(id, own);
    await own.finally(() => writing.get(id) === own && writing.delete(id));
  }

  return async (principal, delivery) => {
    if (waiting >= MAX_WAITING) throw overloaded();
    const routed = delivery.alerts.map((alert) => ({ alert, place: routeOf(alert, policy.alerts).place }));
    // A group whose alerts are routed to several channels has a thread in each.
    const parts = [...Map.groupBy(routed, ({ place }) => placeId(place))].map(async ([where, part]) => {
      // With the key in the id, no sender can touch the alerts of another.
      const id = digest(principal, delivery.sender, delivery.groupKey, where);
      const [alerts, place] = [part.map(({ alert }) => alert), part[0]?.place];
      if (place) await inTurn(id, () => write(id, principal, place, { ...delivery, alerts }));
      return id;
    });
    waiting++;
    return Promise.all(parts).finally(() => waiting--);
  };
}
