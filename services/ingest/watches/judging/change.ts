// Judges a change watch: it tells what was added, removed or changed since the baseline.
import { clip, formatInstant, refusal, type Locale, type Phrase } from '#libs/base';
import { label, valueLabel, type InventoryThing, type Subject } from '#libs/forms';
import { buildTable, formatCount } from '#libs/messages';
import { compare, type Difference } from './difference.ts';
import { takeInventory, toText } from './inventory.ts';
import { noData, partlyRead, type Judge, type News, type Occasion } from './judge.ts';
import { aboutOf, formOf } from './subject.ts';
import { DAY_MS, HOUR_MS, iso, lastMinutes } from './time.ts';

export const MAX_THINGS = 20_000;
/** An entry can reach a log this long after its time, so each read of a log overlaps the last by as much. */
const OVERLAP_MS = HOUR_MS;
const MAX_LOG_MS = 14 * DAY_MS;
const MAX_CELL_CHARS = 500;

const KINDS = {
  added: { en: 'added', ko: '추가' },
  removed: { en: 'removed', ko: '삭제' },
  changed: { en: 'changed', ko: '변경' },
};
const NO_ZONES = { en: 'No zone could be seen.', ko: '조회되는 존이 없습니다.' };
const TOO_MANY = {
  en: `A watch compares at most ${formatCount(MAX_THINGS)} things. Narrow it.`,
  ko: `감시는 최대 ${formatCount(MAX_THINGS)}개 항목까지 비교합니다. 범위를 좁혀 주세요.`,
};

/** The field that dates the entries of a log. Entries are only ever added: the old ones merely leave the window. */
const timeOf = (subject: Subject | undefined): string | undefined =>
  subject?.kind === 'resource' ? subject.time : undefined;

const logStart = ({ at, memory }: Occasion): number =>
  Math.max((memory.baseline?.at ?? at) - OVERLAP_MS, at - MAX_LOG_MS);

export const changeJudge: Judge = {
  check({ read }) {
    const { form, subject } = formOf(read) ?? {};
    if (subject?.kind === 'dataset' ? form?.by?.length : subject?.kind !== 'report' || subject.inventory) return;
    throw refusal('watch_always_changes', {
      en: 'These figures differ every time. Set a threshold on one, or watch the zone for anomalies.',
      ko: '이 수치는 매번 달라집니다. 임계값을 정하거나 존의 이상을 감시하세요.',
    });
  },

  read(occasion) {
    const { form, subject } = formOf(occasion.watch.read) ?? {};
    if (!form) return occasion.watch.read;
    const { count: _count, ...listing } = form;
    if (!timeOf(subject)) return { form: listing };
    const { by: _by, having: _having, order: _order, top: _top, ...entries } = listing;
    return { form: { ...entries, window: lastMinutes(occasion.at - logStart(occasion)) } };
  },

  judge(occasion, result) {
    const {
      watch,
      at,
      memory: { baseline },
    } = occasion;
    const taken = takeInventory(watch.read, result.data, result.evidence.complete);
    if (taken.isVoid) return { news: [], trouble: partlyRead(result) ?? noData(NO_ZONES, occasion) };
    if (taken.things.length > MAX_THINGS)
      return { news: [], trouble: { kind: 'failing', reason: TOO_MANY[watch.language] } };
    const trouble = partlyRead(result);
    if (!baseline)
      return { news: [], trouble, memory: { baseline: { things: taken.things, unseen: taken.unread, at } } };

    const { subject } = formOf(watch.read) ?? {};
    const time = timeOf(subject);
    const tellsApart = subject?.kind === 'resource' ? subject.tellsApart : undefined;
    // Of a log, only the entries that both reads cover are compared. One that is restated then pairs with its earlier self.
    const covered = (all: InventoryThing[]): InventoryThing[] =>
      all.filter(({ values }) => !time || Date.parse(String(values[time])) >= logStart(occasion));
    const { differences, things } = compare(
      { ...baseline, things: covered(baseline.things) },
      { ...taken, things: covered(taken.things), hasGaps: taken.hasGaps || !!time },
      tellsApart,
    );
    const only = time ? 'added' : watch.rule.kind === 'change' ? watch.rule.only : undefined;
    const told = differences.filter(({ kind }) => kind === (only ?? kind));

    const unread = new Set(taken.unread);
    const next = {
      things,
      unseen: baseline.unseen.filter((part) => unread.has(part)),
      at: trouble ? baseline.at : at,
    };
    return {
      news: told.length > 0 ? [{ id: result.id, ...newsOf(told, subject, occasion) }] : [],
      memory: { baseline: next },
      trouble,
    };
  },
};

function newsOf(
  differences: Difference[],
  subject: Subject | undefined,
  { watch, reading, at }: Occasion,
): Omit<News, 'id'> {
  const { language } = watch;
  const byKind = Object.entries(KINDS)
    .map(([kind, words]) => ({ words, own: differences.filter((each) => each.kind === kind) }))
    .filter(({ own }) => own.length > 0);
  const title: Phrase = {
    en: `${reading}: ${byKind.map(({ words, own }) => `${formatCount(own.length)} ${words.en}`).join(', ')}`,
    ko: `${reading}: ${byKind.map(({ words, own }) => `${words.ko} ${formatCount(own.length)}건`).join(', ')}`,
  };
  const table = buildTable(
    byKind.flatMap(({ own }) => own),
    [
      [{ en: 'Change', ko: '구분' }, ({ kind }) => KINDS[kind][language]],
      [{ en: 'What', ko: '대상' }, ({ thing }) => thing.name],
      [{ en: 'Details', ko: '내용' }, (difference) => clip(detailsOf(difference, subject, watch), MAX_CELL_CHARS)],
    ],
    language,
  );
  return {
    tone: 'news',
    answer: { headline: `${title[language]}.`, tables: [table] },
    showsReply: true,
    signal: { kind: 'watch_changed', at, title, about: aboutOf(watch.read) },
  };
}

/** Says a thing's values, and for those that changed, from what to what. */
function detailsOf(difference: Difference, subject: Subject | undefined, { language, timezone }: Locale): string {
  const { values, name: called } = difference.thing;
  function say(name: string, value: unknown): string {
    const field = subject?.fields[name];
    if (value === null || value === '') return { en: 'none', ko: '없음' }[language];
    if (field?.type === 'time' && typeof value === 'string') return formatInstant(iso(Date.parse(value)), timezone);
    return field
      ? valueLabel(field, typeof value === 'boolean' ? (value ? 'on' : 'off') : toText(value), language)
      : toText(value);
  }
  const labelled = (name: string, text: string): string =>
    `${subject?.fields[name] ? label(subject.fields[name], language) : name}: ${text}`;
  const changed = difference.kind === 'changed' ? difference.fields : [];
  const tellsApart = subject?.kind === 'resource' ? (subject.tellsApart ?? []) : [];
  const isShown = (name: string): boolean =>
    difference.kind === 'changed'
      ? tellsApart.includes(name)
      : values[name] !== null && !called.endsWith(toText(values[name]));
  return Object.keys(values)
    .flatMap((name) => {
      if (difference.kind === 'changed' && changed.includes(name))
        return labelled(name, `${say(name, difference.before.values[name])} → ${say(name, values[name])}`);
      return isShown(name) ? labelled(name, say(name, values[name])) : [];
    })
    .join(', ');
}
