import { z } from 'zod';
import { counted, type Locale } from '#libs/base';
import { formatCount, buildTable, type Answer } from '#libs/messages';
import { defineRecipe, type AllInstances } from '#libs/sources/kit';
import type { GroupStatus, StreamsApi, StreamStatus } from './api.ts';

export const streamStatus = defineRecipe({
  name: 'streams.status',
  topics: ['streams'],
  summary: { en: 'Lag, pending entries and stuck consumers', ko: '스트림의 lag, 미처리 엔트리, 멈춘 컨슈머' },
  example: { en: 'redis stream status', ko: '레디스 스트림 상태' },
  returns: 'as streams.status',
  params: z.strictObject({ key: z.string().optional() }),
  async run(instances: AllInstances<StreamsApi>, { key }) {
    const servers = await instances.each((streams) => streams.status(key));
    return {
      truncated: servers.some(({ truncated }) => truncated),
      streams: servers.flatMap(({ instance, streams }) => streams.map((stream) => ({ instance, ...stream }))),
    };
  },
  present,
});

type Row = Partial<GroupStatus> & { stream: string; length: number };

const STREAM = { en: 'Stream', ko: '스트림' };
const GROUP = { en: 'Group', ko: '그룹' };
const PENDING = { en: 'Pending', ko: '미처리(pending)' };

function formatLag({ lag, lagAtLeast, lagAtMost }: Row): string | number | undefined {
  if (!lagAtLeast) return lag;
  return lagAtMost === undefined ? `${lag}+` : `${lag}–${lagAtMost}`;
}

function present({ streams }: { streams: (StreamStatus & { instance?: string })[] }, { language }: Locale): Answer {
  if (streams.length === 0) {
    return {
      headline: { en: 'No readable stream was found.', ko: '조회할 수 있는 스트림을 찾지 못했습니다.' }[language],
    };
  }
  const rows = streams.flatMap(({ instance, key, length, groups }): Row[] => {
    const stream = instance ? `${key} (${instance})` : key;
    return groups.length > 0 ? groups.map((group) => ({ stream, length, ...group })) : [{ stream, length }];
  });
  rows.sort((a, b) => (b.stuck?.length ?? 0) - (a.stuck?.length ?? 0) || (b.lag ?? 0) - (a.lag ?? 0));
  const stuck = rows.flatMap(({ stream, group, stuck = [] }) =>
    stuck.map((consumer) => ({ stream, group, ...consumer })),
  );
  const total = (field: 'lag' | 'pending'): string =>
    formatCount(rows.reduce((sum, row) => sum + (row[field] ?? 0), 0));
  const lag = total('lag') + (rows.some(({ lagAtLeast }) => lagAtLeast) ? '+' : '');

  const headline = rows.some(({ group }) => group !== undefined)
    ? {
        en: `${counted(streams.length, 'stream')}: lag ${lag}, ${total('pending')} pending, ${counted(stuck.length, 'stuck consumer')}.`,
        ko: `스트림 ${streams.length}개: lag ${lag}건, 미처리 ${total('pending')}건, 멈춘 컨슈머 ${stuck.length}개`,
      }
    : {
        en: `${counted(streams.length, 'stream')} with no consumer group, so Redis knows no lag.`,
        ko: `스트림 ${streams.length}개에 컨슈머 그룹이 없어 lag를 알 수 없습니다.`,
      };
  const paragraphs = rows.flatMap(({ stream, group, trimmedUnread: lost }) => {
    if (!lost) return [];
    return {
      en: `${stream} was trimmed of ${counted(lost, 'entry', 'entries')} that ${group} never got.`,
      ko: `${stream}에서 ${group} 그룹이 받지 못한 엔트리 ${lost}건이 트림되었습니다.`,
    }[language];
  });
  const groupTable = buildTable(
    rows,
    [
      [STREAM, ({ stream }) => stream],
      [{ en: 'Length', ko: '길이' }, ({ length }) => length, 'count'],
      [GROUP, ({ group }) => group],
      [{ en: 'Consumers', ko: '컨슈머' }, ({ consumers }) => consumers, 'count'],
      [{ en: 'Lag', ko: 'lag' }, formatLag, 'count'],
      [{ en: 'Waiting (s)', ko: '대기(초)' }, ({ waitingSeconds }) => waitingSeconds, 'count'],
      [PENDING, ({ pending }) => pending, 'count'],
    ],
    language,
  );
  const stuckTable = buildTable(
    stuck,
    [
      [{ en: 'Stuck consumer', ko: '멈춘 컨슈머' }, ({ consumer }) => consumer],
      [STREAM, ({ stream }) => stream],
      [GROUP, ({ group }) => group],
      [PENDING, ({ pending }) => pending, 'count'],
      [{ en: 'Idle (s)', ko: '경과(초)' }, ({ idleSeconds }) => idleSeconds, 'count'],
      [{ en: 'Deliveries', ko: '전달 횟수' }, ({ deliveries }) => deliveries, 'count'],
    ],
    language,
  );
  return {
    headline: headline[language],
    paragraphs,
    tables: stuck.length > 0 ? [groupTable, stuckTable] : [groupTable],
  };
}
