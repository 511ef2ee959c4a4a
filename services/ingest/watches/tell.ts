// Posts what a run has to tell, and leaves its signals for the timeline. All of it is safe to repeat.
import { formatInstant, type Phrase } from '#libs/base';
import { isSharedPlace, type Answer, type Place, type Watch } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Unasked } from '../bulletins/index.ts';
import type { News } from './judging/judge.ts';
import { iso, MINUTE_MS } from './judging/time.ts';
import { type Run } from './record.ts';

/** A run that starts this long after its planned instant is late, even if no other was missed. */
const LATE_MS = 5 * MINUTE_MS;

const STOP = { en: 'Stop this watch', ko: '감시 중지' };

/** `place` is for news that cannot go to the watch's own place. */
export type Tell = (watch: Watch, news: News, run?: Run, place?: Place) => Promise<void>;

export function createTell({
  bulletins,
  signals,
  tokenizer,
  now,
}: Pick<Unasked, 'bulletins' | 'signals'> & Pick<Service, 'tokenizer' | 'now'>): Tell {
  return async (watch, news, run, place = watch.place) => {
    const { id, under, tone, signal } = news;
    const { language, timezone, owner, sources } = watch;
    const tokens = tokenizer({ conversation: `watch:${watch.id}` });
    const lateness = run && sayLate(run, timezone)?.[language];
    const answer: Answer = { ...news.answer, paragraphs: [lateness ?? [], news.answer.paragraphs ?? []].flat() };
    const [kind, user = ''] = owner.split(':');

    await bulletins.post({
      id,
      edition: 1,
      place,
      under,
      kind: 'watch',
      tone,
      at: iso(now()),
      language,
      timezone,
      sources,
      answer,
      replyId: news.showsReply && run?.id,
      mention: news.mentionsOwner && kind === 'slack' && isSharedPlace(place) ? [user] : [],
      buttons: under ? [] : [{ label: STOP[language], action: 'stop_watch', value: watch.id }],
    });
    if (!signal) return;
    const title = { en: tokens.tokenize(signal.title.en), ko: tokens.tokenize(signal.title.ko) };
    await signals.add(id, { ...signal, at: iso(signal.at), title, sources, place });
  };
}

function sayLate({ plannedAt, startedAt, missedFrom }: Run, timezone: string): Phrase | undefined {
  if (missedFrom === undefined && startedAt - plannedAt < LATE_MS) return undefined;
  const [planned, first] = [plannedAt, missedFrom ?? plannedAt].map((time) => formatInstant(iso(time), timezone));
  const late = {
    en: `This run is late. It was planned for ${planned} (${timezone}), and its periods count back from then.`,
    ko: `늦게 실행되었습니다. ${planned}(${timezone})에 예정된 실행이며, 기간은 그 시각을 기준으로 합니다.`,
  };
  if (missedFrom === undefined) return late;
  return {
    en: `${late.en} It stands for the runs that were missed since ${first}.`,
    ko: `${late.ko} ${first} 이후 놓친 실행을 이 한 번으로 대신합니다.`,
  };
}
