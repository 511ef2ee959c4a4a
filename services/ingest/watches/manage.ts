// Makes, edits, pauses and removes watches.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { OpsError, refusal } from '#libs/base';
import { WatchDraft, whoAsked, type Spending, type Watch, type WatchStatus } from '#libs/messages';
import type { AuditSubject, Service } from '#libs/runtime';
import { recordAction, type WatchAction } from './audit.ts';
import { JUDGES } from './judging/index.ts';
import { sourceOf } from './judging/subject.ts';
import { DAY_MS, iso } from './judging/time.ts';
import { sayRead } from './judging/wording.ts';
import { guessCost, loadOf, requireRoom } from './quota.ts';
import type { Reads } from './reads.ts';
import { statusOf, type Run, type WatchRecord } from './record.ts';
import { runId, wakeAt } from './runner.ts';
import { nextRun, usualSchedule } from './schedule.ts';
import type { Stored, WatchStore } from './store.ts';
import type { Trial } from './trial.ts';
import type { Confirmation, Watches } from './watches.ts';

const MAX_SNOOZE_DAYS = 366;

const NOT_A_PERSON = {
  en: 'Only a person can make or edit a watch.',
  ko: '감시는 사람만 만들거나 수정할 수 있습니다.',
};
const BAD_SNOOZE = {
  en: `A snooze must end in the future, within ${MAX_SNOOZE_DAYS} days.`,
  ko: `잠시 끄기는 앞으로 ${MAX_SNOOZE_DAYS}일 안에 끝나야 합니다.`,
};
const NOT_ACTIVE = {
  en: 'This watch is paused or snoozed. Resume it first.',
  ko: '중지된 감시입니다. 먼저 다시 시작해 주세요.',
};

interface ManageOptions extends Pick<Service, 'now' | 'trail'> {
  store: WatchStore;
  reads: Reads;
  trial: Trial;
  /** The calls in five minutes that watches may make. */
  share: Spending;
}

export function manageWatches({ store, reads, trial, share, trail, now }: ManageOptions): Watches {
  const runAtOnce = (watch: Watch): Run => ({ id: runId(watch, now()), plannedAt: now(), startedAt: now() });

  async function required(id: string): Promise<Stored> {
    const stored = await store.read(id);
    if (stored) return stored;
    throw refusal('watch_unknown', { en: `There is no watch ${id}.`, ko: `감시 ${id}이(가) 없습니다.` });
  }

  /** Checks and tries a watch, and stores it in place of `earlier`. */
  async function define(id: string, given: unknown, by: AuditSubject, earlier?: Watch): Promise<Confirmation> {
    const draft = parseDraft(given, by);
    const [since, source] = [iso(now()), sourceOf(draft.read)];
    const { createdAt = since, state = { kind: 'active' } } = earlier ?? {};
    const schedule = draft.schedule ?? usualSchedule(draft);
    const watch: Watch = {
      ...draft,
      version: 1,
      id,
      owner: by.asker.id,
      createdAt,
      since,
      schedule,
      state,
      sources: source ? [source] : [],
    };
    const untried: WatchRecord = {
      watch,
      reading: sayRead(watch),
      load: loadOf(watch, guessCost(watch, share), now()),
      condition: 'new',
    };
    const verdict = await reads.rights(watch);
    if (verdict.kind === 'refused') throw refusal('watch_not_granted', verdict.reason);

    const { record: tried, memory = {}, isWhole, ...facts } = await trial(untried, verdict.asker);
    const others = await store.loads();
    others.delete(id);
    requireRoom(tried.load, [...others.values()], share);

    // An alarm looks at once, and so does a change watch that still lacks a part of its baseline.
    const looksNow =
      state.kind === 'active' && watch.rule.kind !== 'report' && (watch.rule.kind !== 'change' || !isWhole);
    for (;;) {
      const before = await (earlier ? required(id) : store.read(id));
      const known = before && judgesAlike(before.record.watch, watch) ? before.record : undefined;
      const run = looksNow && !known ? runAtOnce(watch) : undefined;
      const record = { ...known, ...tried, condition: known?.condition ?? 'new', due: firstDue(watch, now()), run };
      if (!(await store.replace(before, { record, memory: known ? undefined : memory, wakeAt: wakeAt(record) })))
        continue;
      await recordAction(trail, by, earlier ? 'edited' : 'made', record.watch);
      return { watch: statusOf(record, now()), ...facts };
    }
  }

  async function update(
    id: string,
    by: AuditSubject,
    action: WatchAction,
    change: (record: WatchRecord) => WatchRecord,
  ): Promise<WatchStatus> {
    for (;;) {
      const before = await required(id);
      const record = change(before.record);
      if (!(await store.replace(before, { record, wakeAt: wakeAt(record) }))) continue;
      await recordAction(trail, by, action, record.watch);
      return statusOf(record, now());
    }
  }

  /** A run that is under way is dropped, so that nothing is posted after a pause. */
  const toState =
    (state: Watch['state']) =>
    (record: WatchRecord): WatchRecord => {
      if (state.kind === 'active' && record.watch.state.kind === 'active') return record;
      const watch = { ...record.watch, state };
      return { ...record, watch, due: firstDue(watch, now()), run: undefined, wasAsleep: true };
    };

  return {
    async create(draft, by) {
      const id = await store.idFor(`${by.asker.id}:${by.id}`);
      return define(id, draft, by);
    },

    async edit(id, changes, by) {
      const { watch } = (await required(id)).record;
      const isOtherKind = changes.rule && changes.rule.kind !== watch.rule.kind;
      const keepsSchedule = !isOtherKind || !isDeepStrictEqual(watch.schedule, usualSchedule(watch));
      const given = Object.entries(changes).filter(([, value]) => value !== undefined);
      return define(
        id,
        { ...watch, schedule: keepsSchedule ? watch.schedule : undefined, ...Object.fromEntries(given) },
        by,
        watch,
      );
    },

    pause: (id, by) => update(id, by, 'paused', toState({ kind: 'paused' })),
    resume: (id, by) => update(id, by, 'resumed', toState({ kind: 'active' })),

    async snooze(id, until, by) {
      const ms = Date.parse(until) - now();
      if (!(ms > 0 && ms <= MAX_SNOOZE_DAYS * DAY_MS)) throw refusal('watch_snooze_invalid', BAD_SNOOZE);
      return update(id, by, 'snoozed', toState({ kind: 'snoozed', until: iso(Date.parse(until)) }));
    },

    runNow: (id, by) =>
      update(id, by, 'run', (record) => {
        if (statusOf(record, now()).state.kind !== 'active') throw refusal('watch_not_active', NOT_ACTIVE);
        return { ...record, run: record.run ?? runAtOnce(record.watch) };
      }),

    async remove(id, by) {
      let before = await required(id);
      while (!(await store.remove(before))) before = await required(id);
      await recordAction(trail, by, 'removed', before.record.watch);
      return statusOf({ ...before.record, due: undefined }, now());
    },

    async find(id) {
      const stored = await store.read(id);
      return stored && statusOf(stored.record, now());
    },

    list: async () => (await store.all()).map((record) => statusOf(record, now())),
  };
}

function parseDraft(given: unknown, by: AuditSubject): WatchDraft {
  if (!['member', 'key'].includes(whoAsked(by).kind)) throw refusal('watch_not_a_person', NOT_A_PERSON);
  const { data: draft, error } = WatchDraft.safeParse(given);
  if (error) {
    const fault = z.prettifyError(error);
    const phrase = { en: `That is not a valid watch. ${fault}`, ko: `올바른 감시가 아닙니다. ${fault}` };
    throw new OpsError(phrase, { code: 'watch_invalid', failure: 'refused' });
  }
  JUDGES[draft.rule.kind].check?.(draft);
  return draft;
}

function firstDue({ schedule, state }: Watch, now: number): number | undefined {
  if (state.kind === 'paused') return undefined;
  return nextRun(schedule, state.kind === 'snoozed' ? Math.max(now, Date.parse(state.until) - 1) : now);
}

/** Whether what one watch remembers holds for the other. In another place, personal data may be shown another way. */
function judgesAlike(one: Watch, other: Watch): boolean {
  return (['read', 'rule', 'place'] as const).every(
    (part) => JSON.stringify(one[part]) === JSON.stringify(other[part]),
  );
}
