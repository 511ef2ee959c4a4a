// What opsgate says about watches.
import { counted, formatInstant, type Language, type Locale, type Phrase } from '#libs/base';
import {
  buildTable,
  isSharedPlace,
  MAX_OFFERS,
  type Answer,
  type ReplyBody,
  type Request,
  type SayOffer,
  type WatchStatus,
} from '#libs/messages';
import { saySchedule, type Unkept } from '#libs/understanding';
import type { Bulletin } from '../bulletins/bulletin.ts';
import { sayRule, type Confirmation } from '../watches/index.ts';
import { postsHere, type Viewer } from './reach.ts';

const WHAT_CAN_BE = {
  en: [
    'A watch can post an answer on a schedule, or tell you of a change, a limit or anything unusual:',
    "• every Monday 9am post last week's traffic for example.com",
    '• tell me if the MX of example.com changes',
    '• ping me if 5xx on example.com goes over 2% for 5 min',
    '• watch example.com',
  ].join('\n'),
  ko: [
    '감시는 정해진 때에 답을 올리거나, 변경·기준 초과·이상 징후를 알려 드립니다.',
    '• 매주 월요일 9시에 example.com 지난주 트래픽 올려줘',
    '• example.com MX 레코드 바뀌면 알려줘',
    '• example.com 5xx 2% 넘으면 알려줘',
    '• example.com 지켜봐줘',
  ].join('\n'),
};

const UNKEPT: Record<Unkept['why'], Phrase> = {
  reminder: {
    en: 'I do not set reminders, so nothing was set.',
    ko: '리마인더는 설정할 수 없어 아무것도 만들지 않았습니다.',
  },
  judgement: {
    en: 'No watch was made: a watch calls no model, so it cannot judge or sum up on each run. Ask for the figures or the list that you would judge by.',
    ko: '감시를 만들지 않았습니다. 감시는 모델을 쓰지 않아 매번 판단하거나 요약할 수 없습니다. 판단에 필요한 수치나 목록으로 요청해 주세요.',
  },
  addressee: {
    en: 'No watch was made: a watch posts here, in a #channel that you link to, or in your direct messages, and mentions only its owner.',
    ko: '감시를 만들지 않았습니다. 감시는 이곳, 링크한 #채널, 또는 본인의 DM에만 게시하며 소유자만 멘션합니다.',
  },
  condition: {
    en: 'No watch was made, because I could not read all of that. Ask the question first. Once its answer is right, say "tell me if that changes" or "tell me if it goes over 100".',
    ko: '요청을 모두 읽지 못해 감시를 만들지 않았습니다. 먼저 질문해 보시고, 답이 맞으면 "바뀌면 알려줘"나 "100 넘으면 알려줘"라고 말해 주세요.',
  },
  question: {
    en: 'No watch was made, because I could not read all of that. Ask the question first. Once its answer is right, say "do this every morning".',
    ko: '요청을 모두 읽지 못해 감시를 만들지 않았습니다. 먼저 질문해 보시고, 답이 맞으면 "이거 매일 아침 보내줘"라고 말해 주세요.',
  },
};

const CONDITIONS: Record<WatchStatus['condition'], Phrase> = {
  new: { en: 'active', ko: '동작 중' },
  quiet: { en: 'active', ko: '동작 중' },
  firing: { en: 'firing', ko: '경보 중' },
  no_data: { en: 'no data', ko: '데이터 없음' },
  failing: { en: 'failing', ko: '조회 실패' },
  denied: { en: 'denied', ko: '권한 없음' },
};

const BUTTONS = {
  stop: { en: 'Stop', ko: '중지' },
  pause: { en: 'Pause', ko: '일시 정지' },
  resume: { en: 'Resume', ko: '다시 시작' },
  run: { en: 'Run now', ko: '지금 실행' },
};

type Reader = Viewer & Locale;

export const unkeptReply = ({ why }: Unkept, language: Language): ReplyBody => ({
  status: 'clarify',
  answer: { headline: UNKEPT[why][language], paragraphs: [WHAT_CAN_BE[language]] },
});

/** The parts of a watch, each in words. */
export function describeWatch(
  watch: WatchStatus,
  reader: Reader,
): Record<'tells' | 'when' | 'where' | 'standing', string> {
  const { language, timezone } = reader;
  return {
    tells: sayRule(watch)[language],
    when: saySchedule(watch.schedule, timezone)[language],
    where: sayPlace(watch, reader)[language],
    standing: sayStanding(watch, timezone)[language],
  };
}

function sayPlace(watch: WatchStatus, reader: Viewer): Phrase {
  const { place } = watch;
  if (place.kind === 'console') return { en: "the console's inbox", ko: '콘솔 알림함' };
  if (place.kind === 'direct') return { en: 'direct messages', ko: 'DM' };
  return postsHere(watch, reader)
    ? { en: 'this channel', ko: '이 채널' }
    : { en: `#${place.channel}`, ko: `#${place.channel}` };
}

function sayStanding({ state, condition, nextRuns }: WatchStatus, timezone: string): Phrase {
  if (state.kind === 'paused') return { en: 'paused', ko: '일시 정지' };
  if (state.kind === 'active') return nextRuns.length > 0 ? CONDITIONS[condition] : { en: 'ended', ko: '종료' };
  const until = `${formatInstant(state.until, timezone)} (${timezone})`;
  return { en: `snoozed until ${until}`, ko: `${until}까지 쉼` };
}

/** A click says the words for its clicker, whose own rights then decide. */
function button(verb: keyof typeof BUTTONS, { id }: WatchStatus, language: Language, isNamed = false): SayOffer {
  const label = BUTTONS[verb][language];
  const say = { en: `${verb} ${id}`, ko: `${id} ${label}` }[language];
  return { label: isNamed ? `${label} ${id}` : label, say };
}

const toggle = ({ state }: WatchStatus): 'pause' | 'resume' => (state.kind === 'active' ? 'pause' : 'resume');

export function confirmationReply(
  { watch, firedLastWeek, notices }: Confirmation,
  assumed: Phrase[],
  isEdit: boolean,
  reader: Reader,
): ReplyBody {
  const { language, timezone } = reader;
  const { tells, when, where, standing } = describeWatch(watch, reader);
  const runs = watch.nextRuns.map((at) => formatInstant(at, timezone)).join(', ');
  const facts: [Phrase, string | undefined][] = [
    [{ en: 'Posts', ko: '알리는 때' }, tells],
    [{ en: 'Runs', ko: '실행' }, when],
    [{ en: 'In', ko: '받는 곳' }, where],
    [{ en: 'Next runs', ko: '다음 실행' }, runs ? `${runs} (${timezone})` : standing],
    [
      { en: 'Would have fired last week', ko: '지난 일주일이었다면' },
      firedLastWeek === undefined
        ? undefined
        : { en: counted(firedLastWeek, 'time'), ko: `${firedLastWeek}번 알림` }[language],
    ],
  ];
  const defaults = assumed.map((each) => each[language]).join('; ');
  const note = {
    en: `I assumed: ${defaults}. Say so if you want it otherwise.`,
    ko: `기본값으로 정한 것: ${defaults}. 바꾸려면 이어서 말해 주세요.`,
  };
  const headline = isEdit
    ? {
        en: `Watch ${watch.id} is changed, and is yours.`,
        ko: `${watch.id} 감시를 수정했으며, 이제 본인 소유입니다.`,
      }
    : { en: `Watch ${watch.id} has started.`, ko: `${watch.id} 감시를 시작했습니다.` };
  const answer: Answer = {
    reading: watch.reading,
    headline: headline[language],
    facts: facts.flatMap(([label, value]) => (value === undefined ? [] : { label: label[language], value })),
    paragraphs: [...(defaults ? [note] : []), ...notices].map((each) => each[language]),
  };
  const verbs =
    watch.rule.kind === 'report' && watch.state.kind === 'active' ? (['stop', 'run'] as const) : (['stop'] as const);
  return {
    status: 'answered',
    answer,
    data: { watch, firedLastWeek },
    offers: verbs.map((verb) => button(verb, watch, language)),
  };
}

export const stopped = ({ id }: WatchStatus): Phrase => ({
  en: `Watch ${id} is stopped and removed.`,
  ko: `${id} 감시를 중지하고 삭제했습니다.`,
});

/** Only the clicker sees what a bulletin's button answers, and the owner would go on relying on the watch. */
export function stoppedByAnother(watch: WatchStatus, { asker, asOf }: Pick<Request, 'asker' | 'asOf'>): Bulletin {
  const { id, owner, place, language, timezone, sources, reading } = watch;
  const [kind, user = ''] = owner.split(':');
  const headline = {
    en: `${asker.id} stopped and removed watch ${id}.`,
    ko: `${asker.id} 님이 ${id} 감시를 중지하고 삭제했습니다.`,
  };
  return {
    id: `watch-stopped:${id}:${asOf}`,
    edition: 1,
    kind: 'watch',
    at: asOf,
    answer: { reading, headline: headline[language] },
    mention: kind === 'slack' && isSharedPlace(place) ? [user] : [],
    place,
    language,
    timezone,
    sources,
  };
}

export function stepReply(step: 'remove' | 'run' | 'state', watch: WatchStatus, reader: Reader): ReplyBody {
  const { language } = reader;
  const { standing, where } = describeWatch(watch, reader);
  const headline = {
    remove: stopped(watch),
    run: {
      en: `Watch ${watch.id} is running now. What it has to tell goes to ${where}.`,
      ko: `${watch.id} 감시를 지금 실행합니다. 알릴 내용은 ${where}에 올립니다.`,
    },
    state: { en: `Watch ${watch.id} is ${standing}.`, ko: `감시 ${watch.id}: ${standing}.` },
  }[step][language];
  const offers =
    step === 'state' ? [button(toggle(watch), watch, language), button('stop', watch, language)] : undefined;
  return { status: 'answered', answer: { reading: watch.reading, headline }, data: { watch }, offers };
}

export function listAnswer(watches: WatchStatus[], headline: Phrase, reader: Reader): Answer {
  const { language } = reader;
  if (watches.length === 0) return { headline: headline[language], paragraphs: [WHAT_CAN_BE[language]] };
  const table = buildTable(
    watches.map((watch) => ({ ...watch, ...describeWatch(watch, reader) })),
    [
      [{ en: 'Id', ko: 'ID' }, ({ id }) => id],
      [{ en: 'Reads', ko: '조회' }, ({ reading }) => reading],
      [{ en: 'Posts', ko: '알리는 때' }, ({ tells }) => tells],
      [{ en: 'Runs', ko: '실행' }, ({ when }) => when],
      [{ en: 'In', ko: '받는 곳' }, ({ where }) => where],
      [{ en: 'State', ko: '상태' }, ({ standing }) => standing],
      [{ en: 'Next run', ko: '다음 실행' }, ({ nextRuns }) => nextRuns[0], 'time'],
      [{ en: 'Owner', ko: '소유자' }, ({ owner }) => owner],
    ],
    language,
  );
  const id = watches[0]?.id;
  const hint = {
    en: `Say "pause ${id}", "snooze ${id} for 2h", "move ${id} to 10am" or "stop ${id}".`,
    ko: `"${id} 일시 정지", "${id} 2시간 스누즈", "${id} 10시로 바꿔줘", "${id} 삭제"처럼 말해 주세요.`,
  };
  return { headline: headline[language], tables: [table], paragraphs: [hint[language]] };
}

/** A long list has no buttons, since only its first few watches could have them. */
export function listButtons(watches: WatchStatus[], language: Language): SayOffer[] | undefined {
  const buttons = watches.flatMap((watch) => [
    button(toggle(watch), watch, language, true),
    button('stop', watch, language, true),
  ]);
  return buttons.length > 0 && buttons.length <= MAX_OFFERS ? buttons : undefined;
}
