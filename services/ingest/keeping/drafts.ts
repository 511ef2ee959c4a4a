// Turns what was said into the parts of a watch, and notes each default that it assumes.
import { formatDuration, OpsError, type Phrase } from '#libs/base';
import { sayPeriod } from '#libs/forms';
import {
  replyDestination,
  type Form,
  type Place,
  type Request,
  type Schedule,
  type WatchDraft,
  type WatchRead,
  type WatchRule,
  type WatchStatus,
} from '#libs/messages';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import {
  inUnit,
  saySchedule,
  scheduleOf,
  type Changes,
  type SaidPlace,
  type Timing,
  type WatchReader,
  type Wish,
} from '#libs/understanding';

const SUBJECTS = subjectsOf(catalogs);
const MINUTE_MS = 60_000;
const CHANNEL_ID = /^[CG][A-Z\d]{3,}$/;
/** A period that names a date stays where it is, so each run would give the same answer. */
const FIXED_DATE =
  /\d{4}-\d\d|\b(?:January|February|March|April|May|June|July|August|September|October|November|December|Q[1-4]|20\d\d)\b/;

const DATED = {
  en: 'That question is about a fixed date, so each run would give the same answer. Use a period such as "yesterday" or "last week".',
  ko: '날짜가 고정된 질문이어서 매번 같은 답만 나옵니다. "어제"나 "지난주" 같은 기간으로 말해 주세요.',
};
const NOT_AN_EDIT = {
  en: 'I could not read that as a change to this watch, so it is as it was. You can change its time, its place or its limit, or add to its question.',
  ko: '이 감시에 대한 수정으로 읽지 못해 그대로 두었습니다. 시각, 받는 곳, 기준값을 바꾸거나 질문에 항목을 더할 수 있습니다.',
};
const NO_DIRECT = {
  en: 'A key has no direct messages. Without a place, its watch posts in its own inbox in the console.',
  ko: 'API 키에는 DM이 없습니다. 받는 곳을 말하지 않으면 콘솔의 알림함으로 보냅니다.',
};

/** Who says something about a watch, where and when. `channels` has the id of each channel that the message links to. */
export interface Speaker extends Pick<Request, 'asker' | 'origin' | 'asOf' | 'language' | 'timezone'> {
  channels?: Record<string, string> | undefined;
}

export const unclear = (reason: Phrase): OpsError =>
  new OpsError(reason, { code: 'watch_unclear', failure: 'clarify' });

export function placeOf(said: SaidPlace | undefined, speaker: Speaker): Place {
  const { asker, channels = {} } = speaker;
  const here = replyDestination(speaker);
  if (said?.kind === 'channel') {
    const channel = Object.hasOwn(channels, said.name) ? channels[said.name] : CHANNEL_ID.exec(said.name)?.[0];
    if (channel) return { kind: 'channel', channel };
    throw unclear({
      en: `I cannot tell which channel #${said.name} is. In Slack, pick it from the list so that it becomes a link. Elsewhere, give its id, as in #C0123ABCD.`,
      ko: `#${said.name} 채널을 찾지 못했습니다. Slack에서는 목록에서 골라 링크로 만들고, 다른 곳에서는 #C0123ABCD처럼 ID로 적어 주세요.`,
    });
  }
  if (here.kind !== 'thread') {
    if (said?.kind === 'direct') throw unclear(NO_DIRECT);
    return { kind: 'console', owner: asker.id };
  }
  const isDirect = said?.kind === 'direct' || !here.isShared;
  return isDirect
    ? { kind: 'direct', user: asker.id.slice('slack:'.length) }
    : { kind: 'channel', channel: here.channel };
}

const formOf = (read: WatchRead): Form | undefined => ('form' in read ? read.form : undefined);
const subjectOf = (form: Form | undefined): (typeof SUBJECTS)[number] | undefined =>
  SUBJECTS.find(({ name }) => name === form?.of);

/** Whoever asks to hear of a change expects to hear soon. What takes a call for each zone is read less often. */
function usualSchedule(rule: WatchRule, read: WatchRead, timezone: string): Schedule {
  const form = formOf(read);
  const subject = subjectOf(form);
  if (rule.kind === 'threshold' || rule.kind === 'anomaly') return { everyMs: 5 * MINUTE_MS };
  if (rule.kind === 'report' || subject?.kind === 'report') return { cron: '0 9 * * *', timezone };
  const isLog = subject?.kind === 'resource' && subject.time !== undefined;
  const isNarrow = subject && (isLog || !subject.scope || Array.isArray(form?.scope));
  return { everyMs: (isNarrow ? 5 : 60) * MINUTE_MS };
}

/** A report that names no period covers the time since the one before it. */
function usualWindow({ cycle, weekdays = [1], everyMs }: Timing): string | undefined {
  if (everyMs !== undefined) return `last ${formatDuration(everyMs, 'en')}`;
  return cycle === 'month' ? 'last month' : cycle === 'week' && weekdays.length === 1 ? 'last 7 days' : undefined;
}

function requireUndated(read: WatchRead): void {
  const { window, compare } = formOf(read) ?? {};
  const periods = 'recipe' in read ? [read.recipe.params.from, read.recipe.params.to] : [window, compare];
  if (FIXED_DATE.test(JSON.stringify(periods))) throw unclear(DATED);
}

export function draftOf(
  wish: Wish,
  given: WatchRead,
  words: string,
  speaker: Speaker,
): { draft: WatchDraft; assumed: Phrase[] } {
  const { rule, timing } = wish;
  const { language, timezone } = speaker;
  const form = formOf(given);
  const subject = subjectOf(form);
  const isOverTime = subject?.kind === 'dataset' && Object.values(subject.measures)[0]?.unit === 'count';
  const window =
    rule.kind === 'report' && isOverTime && !form?.window && !form?.compare ? usualWindow(timing) : undefined;
  const read = form && window ? { form: { ...form, window } } : given;
  requireUndated(read);

  const schedule = scheduleOf(timing, usualSchedule(rule, read, timezone), speaker);
  const isStated = timing.everyMs !== undefined || (timing.times !== undefined && !timing.isTimeAssumed);
  const assumed = [
    ...(isStated ? [] : [saySchedule({ ...schedule, until: undefined }, timezone)]),
    ...(window ? [sayPeriod(window)] : []),
    ...(wish.place ? [] : [{ en: 'posting here', ko: '이곳에 게시' }]),
  ];
  return { draft: { words, language, timezone, place: placeOf(wish.place, speaker), read, rule, schedule }, assumed };
}

export function editsOf(
  changes: Changes,
  watch: WatchStatus,
  speaker: Speaker,
  reader: WatchReader,
): Partial<WatchDraft> {
  const { place, question, limit } = changes;
  const form = formOf(watch.read);
  const edited = question !== undefined && form ? reader.editForm(question, form) : undefined;
  if (question !== undefined && !edited) throw unclear(NOT_AN_EDIT);
  const read = edited && { form: edited };
  if (read) requireUndated(read);

  // "Make it 10" is an hour, to a watch that has no limit.
  const hour =
    watch.rule.kind !== 'threshold' && limit && Object.keys(limit).length <= 2 && !limit.unit ? limit.value : undefined;
  const isHour =
    hour !== undefined && Number.isInteger(hour) && hour >= 7 && hour < 24 && 'cron' in watch.schedule && !form?.top;
  const timing = isHour ? { ...changes.timing, times: [{ hour, minute: 0 }] } : changes.timing;
  const rule = limit && !isHour ? withLimit(watch.rule, limit, edited ?? form) : changes.rule;
  const schedule = Object.keys(timing).length > 0 ? scheduleOf(timing, watch.schedule, speaker) : undefined;
  return { read, rule, schedule, place: place && placeOf(place, speaker) };
}

function withLimit(
  rule: WatchRule,
  { value, unit, ...parts }: NonNullable<Changes['limit']>,
  form: Form | undefined,
): WatchRule {
  if (rule.kind !== 'threshold') throw unclear(NOT_AN_EDIT);
  const subject = subjectOf(form);
  const wanted = (subject?.kind === 'dataset' && subject.measures[form?.show?.[0] ?? '']?.unit) || 'count';
  const given = value === undefined ? rule.value : inUnit({ value, unit }, wanted);
  if (given === undefined) throw unclear(NOT_AN_EDIT);
  return { ...rule, ...parts, value: given };
}
