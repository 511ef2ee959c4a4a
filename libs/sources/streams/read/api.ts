import { z } from 'zod';
import { resolveWindow, type Phrase, type Window } from '#libs/base';
import {
  defineFunction,
  QueryText,
  limitOption,
  noteCut,
  noteEmpty,
  windowOptions,
  type ValueList,
  type InstanceClient,
} from '#libs/sources/kit';
import type { Entry, StreamsApi, StreamStatus } from '../catalog/api.ts';
import type { StreamsPolicy } from '../catalog/index.ts';
import { withRedis, type SendCommand } from './connection.ts';
import { readEntries } from './entries.ts';
import { fieldReader } from './fields.ts';
import { findStreams, isStream, matches } from './keys.ts';
import { readPending } from './pending.ts';
import { readStatus } from './status.ts';

const MAX_KEYS = 1_000;
const MAX_STREAMS = 100;
const MAX_ENTRIES = 500;

const Key = QueryText.max(512);
const NoOptions = z.strictObject({});
const PendingOptions = z.strictObject({ group: Key.optional(), limit: limitOption(20, MAX_ENTRIES) });
const EntryOptions = windowOptions.extend({ limit: limitOption(20, MAX_ENTRIES) });

export function openApi(client: InstanceClient, address: string, policy: StreamsPolicy): StreamsApi {
  const { run, instance, title } = client;

  /**
   * Runs `work` if the policy lists the key, and refuses the call otherwise. A call with no key reads the streams that
   * the policy lists.
   */
  function read<Result>(
    summary: string,
    key: string | undefined,
    work: (send: SendCommand) => Promise<Result>,
  ): Promise<Result> {
    if (policy.keys.some((pattern) => key === undefined || matches(pattern, key))) {
      return client.send(summary, (signal) => withRedis({ address, title }, signal, work));
    }
    const call = { class: 'forbidden', summary, reason: notListed(policy.keys) } as const;
    return run.pass({ source: 'streams', instance }, call, work);
  }

  /**
   * Checks that a stream exists, and adds a notice if it does not. A missing stream gives an empty answer and not an
   * error, because a stream does not exist until its first write.
   */
  async function exists(send: SendCommand, key: string): Promise<boolean> {
    if (await isStream(send, key)) return true;
    run.notice({ en: `${title} has no stream named ${key}.`, ko: `${title}에 ${key} 스트림이 없습니다.` });
    return false;
  }

  async function listKeys(send: SendCommand, max: number): Promise<ValueList> {
    const { keys, complete } = await findStreams(send, policy.keys, max);
    const patterns = policy.keys.join(', ');
    if (!complete)
      noteCut(client, patterns, {
        en: `the ${keys.length} streams found first`,
        ko: `먼저 찾은 스트림 ${keys.length}개`,
      });
    else if (keys.length === 0) noteEmpty(client, patterns);
    return { values: keys, truncated: !complete };
  }

  function listEntries<Item>(
    summary: string,
    key: string,
    walk: (send: SendCommand) => Promise<{ entries: Item[]; more: boolean }>,
    window?: Window,
  ): Promise<{ truncated: boolean; entries: Item[] }> {
    return read(summary, key, async (send) => {
      if (!(await exists(send, key))) return { truncated: false, entries: [] };
      const { entries, more } = await walk(send);
      if (window) run.window(window);
      if (more) noteCut(client, summary, { en: `${entries.length} of the entries`, ko: `엔트리 ${entries.length}개` });
      if (entries.length === 0) noteEmpty(client, summary, window);
      return { truncated: more, entries };
    });
  }

  const status = defineFunction('streams.status', [Key.optional(), NoOptions], (key) =>
    read(`status of ${key ?? 'all streams'}`, key, async (send) => {
      const listed = key === undefined ? await listKeys(send, MAX_STREAMS) : { values: [key], truncated: false };
      const result = { truncated: listed.truncated, streams: [] as StreamStatus[] };
      for (const name of listed.values) {
        const onCut = (): void => {
          result.truncated = true;
          noteCut(client, name, { en: 'some of its groups and consumers', ko: '일부 그룹과 컨슈머' });
        };
        const options = { send, asOf: run.asOf, stuckAfterSeconds: policy.stuckAfterSeconds, onCut };
        if (await exists(send, name)) result.streams.push(await readStatus(options, name));
      }
      return result;
    }),
  );

  return {
    keys: defineFunction('streams.keys', [NoOptions], () =>
      read('keys', undefined, (send) => listKeys(send, MAX_KEYS)),
    ),
    // The key is optional, so the first argument may be the options.
    status: (...args) => (args[0] instanceof Object ? status(undefined, ...args) : status(...args)),
    pending: defineFunction('streams.pending', [Key, PendingOptions], (key, options) =>
      listEntries(`pending entries of ${key}`, key, (send) =>
        readPending(send, key, options, fieldReader(run, key, policy)),
      ),
    ),
    entries: defineFunction('streams.entries', [Key, EntryOptions], (key, { limit, ...asked }) => {
      const window = Object.keys(asked).length > 0 ? resolveWindow(asked, run) : undefined;
      const [first, last] = window ? [`${Date.parse(window.to) - 1}`, `${Date.parse(window.from)}`] : ['+', '-'];
      const walk = { key, command: 'XREVRANGE', first, last, limit } as const;
      const decodeFields = fieldReader(run, key, policy);
      async function readFields(send: SendCommand): Promise<{ entries: Entry[]; more: boolean }> {
        const { entries, more } = await readEntries(send, walk);
        return { more, entries: entries.map(({ id, at, stored }) => ({ id, at, fields: decodeFields(stored) })) };
      }
      return listEntries(`entries of ${key}`, key, readFields, window);
    }),
  };
}

function notListed(patterns: string[]): Phrase {
  const listed = patterns.join(', ');
  return {
    en: `Only the streams listed under streams.keys in opsgate.yaml can be read (${listed || 'none yet'}). An admin can add more.`,
    ko: `opsgate.yaml의 streams.keys에 등록된 스트림만 조회할 수 있습니다(${listed || '아직 없음'}). 관리자가 추가할 수 있습니다.`,
  };
}
