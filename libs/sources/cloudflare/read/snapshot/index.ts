// The fleet snapshot keeps what reads of many zones return, so that the next question about the fleet costs a few calls.
// `api.ts` picks the reads, `replies.ts` decides whether a kept reply is good, and `audit-check.ts` and `marks.ts` say
// what has changed. docs/internals/snapshot.md gives the reasons.
import { counted, formatInstant, type Phrase } from '#libs/base';
import { isoFromMillis, type ReaderOptions, type Run, type SnapshotUse } from '#libs/sources/kit';
import type { Account, CloudflareApi } from '../../catalog/api.ts';
import { SOURCE } from '../http/connection.ts';
import { throughSnapshot } from './api.ts';
import { openReplies, type Reuse } from './replies.ts';
import { createStore, type Store } from './store.ts';

/** Makes one answer with the snapshot, and then says what the answer took from it. */
export type WithSnapshot = <Result>(
  run: Run,
  use: SnapshotUse,
  answer: (api: CloudflareApi) => Promise<Result>,
) => Promise<Result>;

export function createSnapshot(
  { instances, redis, log }: ReaderOptions,
  { sealer, now }: NonNullable<ReaderOptions['snapshot']>,
  openLive: (run: Run) => CloudflareApi,
): WithSnapshot {
  const stores = new Map(instances.map((instance) => [instance.name, createStore(redis, sealer, instance)]));
  function storeOf({ instance }: Account): Store {
    const store = stores.get(instance);
    if (!store) throw new Error('An account belongs to no instance');
    return store;
  }

  return async (run, use, answer) => {
    const replies = openReplies({ redis, storeOf, openLive, now, log }, run, use);
    const result = await answer(throughSnapshot(openLive(run), replies));
    if (replies.reused.length > 0) report(run, replies.reused);
    return result;
  };
}

function report(run: Run, reused: Reuse[]): void {
  const reads = reused.map(({ read }) => read);
  for (const alike of Map.groupBy(reads, ({ account, template }) => `${account.instance} ${template}`).values()) {
    const [{ account, template }] = alike as [Reuse['read']];
    const zones = counted(new Set(alike.map(({ zoneId }) => zoneId)).size, 'zone');
    run.reuse({ source: SOURCE, instance: account.instance }, `GET ${template} (${zones}, from the snapshot)`);
  }
  const goodUpTo = reused.reduce((earliest, one) => Math.min(earliest, one.goodUpTo), Infinity);
  run.notice(goodUpToLine(`${formatInstant(isoFromMillis(goodUpTo), run.timezone)} (${run.timezone})`), 'first');
}

function goodUpToLine(moment: string): Phrase {
  return {
    en: `This answer uses the fleet snapshot, and is good up to ${moment}. A later change that opsgate did not make may be missing. Say "fresh" to read everything live.`,
    ko: `스냅샷을 사용한 답변으로, ${moment}까지의 변경이 반영되어 있습니다. 그 뒤에 opsgate를 거치지 않은 변경은 빠져 있을 수 있습니다. 모두 다시 읽으려면 "새로 조회"라고 말씀해 주세요.`,
  };
}
