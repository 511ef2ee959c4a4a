// Tells of whatever has changed in a group since it was last told: in its thread, on the timeline and in the audit log.
// Every step is safe to repeat, so the group is marked as told only at the end.
import pMap from 'p-map';
import type { Place } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Unasked } from '../bulletins/index.ts';
import type { Verdict } from '../bulletins/rights.ts';
import { conversationOf, firingIn, type Episode, type Group, type Thread } from './group.ts';
import { bulletinId, type StartLook } from './looks.ts';
import { INBOX } from './routing.ts';
import { digest } from './senders.ts';
import type { GroupStore } from './store.ts';
import type { Storms } from './storms.ts';
import { threadAnswer, titleOf } from './wording.ts';

const SIGNALS_AT_ONCE = 32;

interface TellOptions
  extends Pick<Service, 'policy' | 'trail' | 'log'>, Pick<Unasked, 'rights' | 'bulletins' | 'signals'> {
  store: GroupStore;
  storms: Pick<Storms, 'put'>;
  startLook: StartLook;
}

/** The function returns false if the group changed meanwhile, and so has more to tell. */
export function createTeller(options: TellOptions): (id: string) => Promise<boolean> {
  const { policy, log, rights, bulletins, signals, store, storms, startLook } = options;
  const locale = { language: policy.alerts.language, timezone: policy.timezone };

  /** An alert whose channel cannot be posted in goes to the console, so that it is never lost. */
  async function placeFor(group: Group, threads: Thread[]): Promise<{ place: Place; verdict: Verdict }> {
    const verdict = await rights({ ...group, role: 'alert' }).catch(async (error: unknown) => {
      // While Slack is down, the console can already show what fired. The poster checks the channel for itself.
      for (const thread of threads) await post(group, thread, group.place);
      throw error;
    });
    if (verdict.kind === 'granted' || verdict.about === 'principal') return { place: group.place, verdict };
    log.warn({ group: group.id, reason: verdict.reason.en }, 'an alert went to the console in place of its channel');
    return { place: INBOX, verdict: await rights({ ...group, place: INBOX, role: 'alert' }) };
  }

  async function post({ sender }: Group, thread: Thread, place: Place): Promise<void> {
    const { id, telling, revision, heardAt } = thread;
    if (telling.kind === 'storm') return storms.put(telling.storm, place, thread);
    await bulletins.post({
      id: bulletinId(id, place),
      edition: revision,
      kind: 'alert',
      tone: telling.kind === 'test' ? 'news' : firingIn(thread).length > 0 ? 'trouble' : 'over',
      at: new Date(heardAt).toISOString(),
      sources: [],
      answer: threadAnswer(thread, sender, locale),
      place,
      ...locale,
    });
  }

  async function record(group: Group, thread: Thread, changed: Episode[], place: Place): Promise<void> {
    const { id: of, sender, principal } = group;
    const asker = { id: principal, sources: [], person: principal, memberships: [] };
    const origin = { surface: 'alert', of, place } as const;
    const trail = options.trail({ id: `alert-${thread.id}`, asker, origin, ...conversationOf(of) });
    const isTest = thread.telling.kind === 'test';

    async function recordOne(episode: Episode): Promise<void> {
      const { name, fingerprint, startsAt, end, host, zone } = episode;
      const id = digest(principal, sender, fingerprint, startsAt);
      const [labels, annotations] = [episode.labels, episode.annotations].map((pairs) => Object.fromEntries(pairs));
      const detail = { sender, name, labels, startsAt };
      trail.add('alert', { state: isTest ? 'test' : 'firing', ...detail, annotations }, `${id}:start`);
      if (end) trail.add('alert', { state: end.kind, ...detail, endsAt: end.at }, `${id}:${end.kind}`);
      if (isTest) return;
      const title = titleOf(episode);
      // A host outside the zone is a machine's own name, which no zone's timeline would show.
      const about = !zone || host?.endsWith(`.${zone}`) ? host : zone;
      const signal = { title: { en: title, ko: title }, about, sources: [], place };
      await signals.add(`${id}:start`, { ...signal, kind: 'alert_fired', at: startsAt });
      if (end?.kind === 'resolved') await signals.add(`${id}:end`, { ...signal, kind: 'alert_resolved', at: end.at });
    }
    await pMap(changed, recordOne, { concurrency: SIGNALS_AT_ONCE });
    await trail.flush('soon');
  }

  return async (id) => {
    const { group, revision, told } = await store.read(id);
    const threads = group?.threads.filter((thread) => thread.revision > told).toReversed() ?? [];
    if (group && threads.length > 0) {
      const { place, verdict } = await placeFor(group, threads);
      for (const thread of threads) {
        await post(group, thread, place);
        const isToLook = thread.opened > told && ['look', 'diagnosis'].includes(thread.telling.kind);
        if (isToLook && verdict.kind === 'granted') await startLook(group, thread, place, verdict.asker);
        const changed = thread.episodes.filter((episode) => episode.revision > told);
        await record(group, thread, changed, place);
      }
    }
    return store.markTold(id, revision);
  };
}
