// Which watches a person may see and manage, and which of them their words mean.
import type { ApiKeys } from '#libs/access';
import { refusal } from '#libs/base';
import { isGranted, replyDestination, type Request, type WatchStatus } from '#libs/messages';
import { saySchedule } from '#libs/understanding';
import { sayRule, type Watches } from '../watches/index.ts';

export type Viewer = Pick<Request, 'asker' | 'origin'>;

export interface Reach {
  /** The watches that may be shown where the viewer is. In a channel, those are the ones that post there. */
  listed(viewer: Viewer): Promise<WatchStatus[]>;
  /** Throws the same error for a watch that does not exist and for one that is not the viewer's to manage. */
  required(viewer: Viewer, id: string): Promise<WatchStatus>;
}

const ADMIN = 'key:admin';

export function postsHere({ place }: Pick<WatchStatus, 'place'>, viewer: Viewer): boolean {
  const here = replyDestination(viewer);
  if (place.kind === 'channel') return here.kind === 'thread' && here.channel === place.channel;
  if (place.kind === 'direct') return !here.isShared && viewer.asker.id === `slack:${place.user}`;
  return here.kind === 'caller' && (place.owner ?? viewer.asker.id) === viewer.asker.id;
}

export function createReach(watches: Pick<Watches, 'find' | 'list'>, keys: Pick<ApiKeys, 'find'>): Reach {
  async function mayManage(viewer: Viewer): Promise<(watch: WatchStatus) => boolean> {
    const { asker } = viewer;
    // A newer key of the same name is someone else.
    const [kind, name = ''] = asker.id.split(':');
    const keyMade = kind === 'key' && asker.id !== ADMIN ? ((await keys.find(name))?.createdAt ?? '') : '';
    return (watch) => {
      if (watch.owner === asker.id) return keyMade <= watch.since;
      return (
        watch.sources.every((source) => isGranted(asker, source)) && (asker.id === ADMIN || postsHere(watch, viewer))
      );
    };
  }

  return {
    async listed(viewer) {
      const managed = (await watches.list()).filter(await mayManage(viewer));
      return replyDestination(viewer).isShared ? managed.filter((watch) => postsHere(watch, viewer)) : managed;
    },
    async required(viewer, id) {
      const watch = await watches.find(id);
      if (watch && (await mayManage(viewer))(watch)) return watch;
      throw refusal('watch_unknown', {
        en: `There is no watch ${id} that you can manage here. Say "list watches" for those that you can.`,
        ko: `여기에서 관리할 수 있는 감시 중에 ${id}은(는) 없습니다. "감시 목록"으로 확인해 주세요.`,
      });
    },
  };
}

/** Words that describe any watch. */
const GENERAL =
  /^(?:the|my|our|on|for|about|watch(?:es)?|schedule|monitor|threshold|워치|감시|예약|스케줄|모니터링|그거|내|.+[놨둔]던?)$/;

/** Whether every word is true of the watch: of its request, its reading, its kind or its schedule. */
export function fitsWords(watch: WatchStatus, words: string[]): boolean {
  const { rule, schedule, timezone } = watch;
  const [, hour, date, , days] = 'cron' in schedule ? schedule.cron.split(' ') : [];
  const traits = [
    rule.kind === 'report' ? 'report digest summary updates 리포트 보고서' : 'alert alarm change 알람 변경',
    'notification 알림',
    hour === undefined ? 'hourly' : Number(hour) < 12 ? 'morning 아침 오전' : 'afternoon evening nightly 오후 저녁 밤',
    date !== '*' ? date && 'monthly 월간' : days?.length === 1 && days !== '*' ? 'weekly 주간' : 'daily 일일 일간',
    ...[sayRule(watch), saySchedule(schedule, timezone)].flatMap(({ en, ko }) => [en, ko]),
  ];
  const known = [watch.words, watch.reading, ...traits].join(' ').toLowerCase();
  // "example.com" does not describe a watch on example.com.au, and "5" not one on 5xx.
  const isKnown = (word: string): boolean =>
    new RegExp(
      String.raw`(?<![a-z\d-])${RegExp.escape(word)}s?(?![a-z\d-]${word.includes('.') ? String.raw`|\.\w` : ''})`,
    ).test(known);
  return words.every((word) => GENERAL.test(word) || isKnown(word));
}
