// The first message of a thread. An alert's text goes only where an answer is plain text, and none of it becomes a link.
import { clip, counted, formatInstant, type Locale, type Phrase } from '#libs/base';
import { buildTable, formatCount, type Answer } from '#libs/messages';
import { firingIn, type Episode, type Pairs, type Thread } from './group.ts';
import type { Sender } from './senders.ts';

/** More would be attached as a file, again with every edit. */
const MAX_ROWS = 10;
const MAX_CELL_CHARS = 100;
const MAX_NAMES = 2;
const MAX_CONTEXT_CHARS = 4_000;

const SENDERS: Record<Sender, string> = { alertmanager: 'Alertmanager', grafana: 'Grafana', cloudflare: 'Cloudflare' };

const STATES = {
  firing: { en: 'Firing', ko: '발생' },
  resolved: { en: 'Resolved', ko: '해소' },
  unreported: { en: 'No longer reported', ko: '보고 중단' },
};

const RATIONED: Phrase = {
  en: 'I have not looked into this, because recent alerts have used their share of the API quota. Mention me in this thread, or ask what is wrong, and I will.',
  ko: '최근 알림이 API 할당량의 몫을 다 써서 이 알림은 살펴보지 않았습니다. 이 스레드에서 저를 멘션하거나 무슨 문제인지 물어보시면 확인합니다.',
};

const sayPairs = (pairs: Pairs): string => pairs.map(([name, value]) => `${name}=${value}`).join(', ');

const hasPair = (pairs: Pairs, [name, value]: Pairs[number]): boolean =>
  pairs.some((pair) => pair[0] === name && pair[1] === value);

function shared(episodes: Episode[], part: 'labels' | 'annotations'): Pairs {
  const lists = episodes.map((episode) => episode[part]).filter(({ length }) => part === 'labels' || length > 0);
  return (lists[0] ?? []).filter((pair) => lists.every((list) => hasPair(list, pair)));
}

export function nameOf({ episodes }: Thread): string {
  const names = [...new Set(episodes.map(({ name }) => name))];
  return names.slice(0, MAX_NAMES).join(', ') + (names.length > MAX_NAMES ? ` +${names.length - MAX_NAMES}` : '');
}

export const sharedLabels = ({ episodes }: Thread): string => sayPairs(shared(episodes, 'labels'));

export const titleOf = ({ name, labels }: Episode): string =>
  labels.length > 0 ? `${name} (${sayPairs(labels)})` : name;

/** What a model is shown of a thread's alerts, as data. */
export function contextOf(thread: Thread): string {
  const lines = firingIn(thread).flatMap((episode) => [
    `${titleOf(episode)}, since ${episode.startsAt}`,
    ...episode.annotations.map(([name, value]) => `${name}: ${value}`),
  ]);
  return clip([...new Set(lines)].join('\n'), MAX_CONTEXT_CHARS);
}

const isResolved = ({ episodes }: Thread): boolean => episodes.every(({ end }) => end?.kind === 'resolved');

function headlineOf(thread: Thread): Phrase {
  const { episodes } = thread;
  const [firing, all] = [firingIn(thread).length, episodes.length];
  const state = STATES[firing > 0 ? 'firing' : isResolved(thread) ? 'resolved' : 'unreported'];
  const count =
    firing > 0 && firing < all
      ? { en: ` (${formatCount(firing)} of ${counted(all, 'alert')})`, ko: ` (알림 ${all}건 중 ${firing}건)` }
      : all > 1 && { en: ` (${counted(all, 'alert')})`, ko: ` (알림 ${all}건)` };
  const say = (language: keyof Phrase): string =>
    `${state[language]}: ${nameOf(thread)}${count ? count[language] : ''}`;
  return { en: say('en'), ko: say('ko') };
}

export function threadAnswer(thread: Thread, sender: Sender, { language, timezone }: Locale): Answer {
  if (thread.telling.kind === 'test') {
    const from = SENDERS[sender];
    const arrived = { en: `A test message from ${from} has arrived.`, ko: `${from}의 테스트 메시지를 받았습니다.` };
    const summaries = shared(thread.episodes, 'annotations').filter(([name]) => name === 'summary');
    return { headline: arrived[language], paragraphs: summaries.map(([, text]) => text) };
  }
  const { episodes, unlisted, heardAt } = thread;
  const [labels, annotations] = [shared(episodes, 'labels'), shared(episodes, 'annotations')];
  const starts = episodes.map(({ startsAt }) => startsAt).sort();
  const ends = firingIn(thread).length > 0 ? [] : episodes.flatMap(({ end }) => end?.at ?? []).sort();
  const times: [Phrase, string | undefined][] = [
    [{ en: 'Began', ko: '시작' }, starts[0]],
    // An alert that is no longer reported may only have been silenced.
    [isResolved(thread) ? { en: 'Ended', ko: '종료' } : STATES.unreported, ends.at(-1)],
    [
      { en: `Last report from ${SENDERS[sender]}`, ko: `${SENDERS[sender]}의 마지막 보고` },
      new Date(heardAt).toISOString(),
    ],
  ];
  const shown = episodes.toSorted((a, b) => Number(Boolean(a.end)) - Number(Boolean(b.end))).slice(0, MAX_ROWS);
  const more = episodes.length - shown.length;
  const remarks = [
    more > 0 && {
      en: `The timeline has the other ${counted(more, 'alert')}.`,
      ko: `나머지 알림 ${formatCount(more)}건은 타임라인에 있습니다.`,
    },
    unlisted > 0 && {
      en: `The last report counted ${formatCount(unlisted)} more, which only ${SENDERS[sender]} lists.`,
      ko: `마지막 보고에는 ${formatCount(unlisted)}건이 더 있으며 ${SENDERS[sender]}에서만 볼 수 있습니다.`,
    },
    thread.telling.kind === 'rationed' && RATIONED,
  ];

  /** What sets one alert apart from the others of its thread. */
  function own(episode: Episode): string {
    const name = episodes.some((other) => other.name !== episode.name) ? episode.name : '';
    const summary = episode.annotations.find((pair) => pair[0] === 'summary' && !hasPair(annotations, pair))?.[1];
    const parts = [name, sayPairs(episode.labels.filter((pair) => !hasPair(labels, pair))), summary];
    return clip(parts.filter(Boolean).join(' · ') || episode.name, MAX_CELL_CHARS);
  }
  const table = buildTable(
    shown,
    [
      [{ en: 'Alert', ko: '알림' }, own],
      [{ en: 'State', ko: '상태' }, ({ end }) => STATES[end?.kind ?? 'firing'][language]],
      [{ en: 'Began', ko: '시작' }, ({ startsAt }) => startsAt, 'time'],
    ],
    language,
  );
  return {
    headline: headlineOf(thread)[language],
    paragraphs: [
      ...annotations.map(([name, value]) => (name === 'summary' ? value : `${name}: ${value}`)),
      ...remarks.flatMap((remark) => (remark ? remark[language] : [])),
    ],
    facts: [
      ...labels.map(([label, value]) => ({ label, value })),
      ...times.flatMap(([label, at]) =>
        at ? { label: label[language], value: `${formatInstant(at, timezone)} (${timezone})` } : [],
      ),
    ],
    tables: episodes.length > 1 ? [table] : [],
  };
}
