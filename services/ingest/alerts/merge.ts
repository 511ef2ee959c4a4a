// Applies one delivery to a group's threads. Senders repeat themselves, retry late and leave things out, so the same
// delivery may be applied again at any time, and must then change nothing.
import { fingerprintOf, type NewEpisode } from './episode.ts';
import { firingIn, type Episode, type Thread } from './group.ts';
import type { Alert, Delivery } from './senders.ts';

const MINUTE_MS = 60_000;
export const MAX_EPISODES = 1_000;
const MAX_THREADS = 3;
/** Only this many of a thread's alerts keep their annotations. */
const MAX_ANNOTATED = 20;
/** A report that an ended alert is firing is a late copy for this long, and after that it is news. */
const LATE_COPY_MS = 15 * MINUTE_MS;
/** A new alert does not join a thread that has not been reported for this long, where nobody would see it. */
const STALE_MS = 24 * 60 * MINUTE_MS;
/** Cloudflare may never send an end. It repeats hourly, so a report after a longer gap is another episode. */
const UNDATED_STALE_MS = 90 * MINUTE_MS;

interface Merging {
  /** The revision that the group is about to get. Whatever changes is marked with it. */
  revision: number;
  now: number;
  /** The id for a thread, if one is opened. */
  threadId: string;
  toEpisode: (alert: Alert) => NewEpisode;
}

/** A thread that it opens comes first, and is `plain` until the caller decides how it is told. */
export function merge(before: Thread[], delivery: Delivery, merging: Merging): Thread[] {
  const { revision, now, threadId, toEpisode } = merging;
  const threads = structuredClone(before);
  const known = Map.groupBy(
    threads.flatMap((thread) => thread.episodes.toReversed().map((episode) => ({ thread, episode }))),
    ({ episode }) => episode.fingerprint,
  );
  const reported = new Set<Episode>();
  const heard = new Set<Thread>();
  const fresh: Alert[] = [];

  function setEnd(thread: Thread, episode: Episode, kind?: 'resolved' | 'unreported', at = ''): void {
    if (episode.end?.kind === kind) return;
    episode.end = kind && { kind, at, heardAt: now };
    episode.revision = thread.revision = revision;
  }

  for (const alert of new Map(delivery.alerts.map((each) => [each.fingerprint + each.startsAt, each])).values()) {
    const earlier = known.get(fingerprintOf(alert)) ?? [];
    const same = earlier.find(({ thread, episode }) => isSameEpisode(alert, episode, thread, now));
    if (!same) {
      fresh.push(alert);
      // One alert cannot fire twice at once, so a later start means that an end was never sent.
      for (const { thread, episode } of earlier)
        if (!episode.end && episode.startsAt < alert.startsAt) setEnd(thread, episode, 'unreported', alert.startsAt);
      continue;
    }
    const { thread, episode } = same;
    reported.add(episode);
    if (alert.endsAt) setEnd(thread, episode, 'resolved', alert.endsAt);
    if (episode.revision === revision || !episode.end) heard.add(thread);
  }

  for (const thread of delivery.isOver ? heard : []) {
    const at = new Date(now).toISOString();
    for (const episode of firingIn(thread)) if (!reported.has(episode)) setEnd(thread, episode, 'unreported', at);
  }

  // An alert that joins as the last one resolves keeps the thread open.
  const [latest] = threads;
  const isOpen = latest && (heard.has(latest) || (firingIn(latest).length > 0 && now - latest.heardAt < STALE_MS));
  const unlisted = new Map<Thread, number>();
  if (fresh.length > 0) {
    const opened = { id: threadId, episodes: [], unlisted: 0, heardAt: now, opened: revision, revision };
    const thread: Thread = isOpen ? latest : { ...opened, telling: { kind: 'plain' } };
    if (!isOpen) threads.unshift(thread);
    const added = withRoomFor(thread, fresh).map((alert, index): Episode => {
      const isAnnotated = thread.episodes.length + index < MAX_ANNOTATED;
      const end = alert.endsAt ? ({ kind: 'resolved', at: alert.endsAt, heardAt: now } as const) : undefined;
      return { ...toEpisode(isAnnotated ? alert : { ...alert, annotations: {} }), end, revision };
    });
    thread.episodes.push(...added);
    if (added.length > 0) thread.revision = revision;
    unlisted.set(thread, fresh.length - added.length);
    heard.add(thread);
  }

  for (const thread of heard) {
    const left = delivery.truncated + (unlisted.get(thread) ?? 0);
    // A message shows the last report to the minute, so a retry within that minute costs no edit.
    const isNewMinute = Math.floor(now / MINUTE_MS) > Math.floor(thread.heardAt / MINUTE_MS);
    if (isNewMinute || left !== thread.unlisted) thread.revision = revision;
    Object.assign(thread, { heardAt: Math.max(now, thread.heardAt), unlisted: left });
  }
  return threads;
}

/** Drops the oldest threads, but none that is still to be told. */
export function withoutOld(threads: Thread[], told: number): Thread[] {
  return threads.filter(({ revision }, index) => index < MAX_THREADS || revision > told);
}

function isSameEpisode(alert: Alert, { startsAt, end }: Episode, { heardAt }: Thread, now: number): boolean {
  if (alert.isStartKnown) {
    const isBack = end !== undefined && !alert.endsAt && now - end.heardAt > LATE_COPY_MS;
    return startsAt === alert.startsAt && !isBack;
  }
  if (alert.endsAt) return alert.endsAt >= startsAt;
  return end ? alert.startsAt <= end.at : now - heardAt < UNDATED_STALE_MS || alert.startsAt <= startsAt;
}

/** Makes room by forgetting the episodes that ended first. Returns the alerts that then fit, the firing ones first. */
function withRoomFor(thread: Thread, alerts: Alert[]): Alert[] {
  const excess = thread.episodes.length + alerts.length - MAX_EPISODES;
  const ended = thread.episodes.filter(({ end, revision }) => end && revision < thread.revision);
  const forgotten = new Set(ended.slice(0, Math.max(0, excess)));
  thread.episodes = thread.episodes.filter((episode) => !forgotten.has(episode));
  const firingFirst = alerts.toSorted((a, b) => Number(Boolean(a.endsAt)) - Number(Boolean(b.endsAt)));
  return firingFirst.slice(0, MAX_EPISODES - thread.episodes.length);
}
