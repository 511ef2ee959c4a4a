// "What is active?": lists the changes that stand for a time.
import { counted, type Phrase } from '#libs/base';
import { buildTable, emptyEvidence, type ActiveChange, type ReplyBody, type Request } from '#libs/messages';
import { saysNothing, type Slot } from '#libs/understanding';
import { groupActive, type ActiveList } from '../../results/active-changes.ts';
import { titleOf } from '../../results/standing.ts';
import { command, SHOW, type Command } from '../command.ts';
import { findFits } from './fit.ts';
import { describingSlots, type ChangeWords } from './words.ts';

const NOW = { en: '(right now|currently|still|at the moment|)', ko: '(지금|현재|아직|)' };
const IN_FORCE = {
  en: '(active|in (effect|force|place))',
  ko: '((적용|진행|시행|활성화) (중인|중|된|되어 있는|돼 있는)|활성|걸려 있는|걸어 (둔|놓은)|걸린)',
};
const TIMED = {
  en: '(mitigations|mitigation|(timed|temporary|temp) (changes|blocks|bans|rules|mitigations))',
  ko: '((완화|대응|임시|) 조치|(임시|시간 제한|한시적) (차단|변경|규칙)) (들|)',
};
const ASKED = `(은|는|이|가|) (목록|리스트|현황|내역|) (뭐|뭐가|) (야|예요|지|있 (어|어요|나|나요|지|죠)|) ${SHOW.ko}`;

const ZONE: Slot<string> = { shape: /[\w-]+(?:\.[\w-]+)+/, read: (typed) => typed };

const HINT = {
  en: 'These are opsgate\'s own changes with a time limit. To end or extend one, name it, as in "lift the block on …" or "extend Under Attack by 1 hour".',
  ko: 'opsgate가 시간 제한을 두고 적용한 조치만 표시합니다. 해제하거나 연장하려면 "… 차단 해제", "언더어택 1시간 연장"처럼 말해 주세요.',
};

export function activeCommands({ read, namesTimed }: ChangeWords): Command[] {
  return [
    command<{ zone: string }>({
      name: 'changes.active',
      intent: 'read',
      says: {
        en: `(${SHOW.en} (what is|what's|what (have we got|do we have)|(is|) anything) ${NOW.en} ${IN_FORCE.en}|
          (${SHOW.en}|(are there|do we have|are|) any|what are the) (all|) ((active|current|standing|) ${TIMED.en}|active (changes|blocks))
            (list|) (${IN_FORCE.en}|)|
          (what|which) (${TIMED.en} (are|is|do we have) ${NOW.en} (${IN_FORCE.en}|on|running|)|blocks are ${NOW.en} active))
          ${NOW.en} ((on|for) {zone}|) ${NOW.en}`,
        ko: `${NOW.ko} ({zone} (에서|에|)|) ${NOW.ko} (((${IN_FORCE.ko}|) ${TIMED.ko}|적용 중인 (거|것|게|건|변경|차단)) ${ASKED}|
          (뭐|뭐가|어떤 조치가|무슨 조치) (적용 중 (이야|인가요|이에요|이지|)|걸려 있 (어|어요|나|나요|지|죠)))`,
      },
      slots: { zone: ZONE },
      example: { en: 'what is active?', ko: '적용 중인 조치' },
      async run({ listActive }, request, { zone }) {
        const { changes, unread } = await listActive(request);
        const here = zone ? findFits(read({ change: zone }), changes).related : changes;
        return listing({ changes: here, unread }, request, zone !== undefined);
      },
    }),
    command<{ change: string; zone: string }>({
      name: 'changes.time_left',
      intent: 'read',
      isTentative: (values) => !namesTimed(read(values)),
      says: {
        en: `how (long|much longer|much time) (is|) (left|remaining|remains|) (on|for) {change}, time (left|remaining) (on|for) {change},
          how (long|much longer) (is left|left|(does|will) {change} (last|have left|stay on)), how (long|much longer) is {change} on (for|),
          (when (does|will|do)|how long (until|till|before)) {change} (end|expire|lift|run out|turn off) (s|) ((on|for) {zone}|)`,
        ko: `({change}|) (은|는|이|가|) (언제 (끝나|풀려|꺼져|풀리|꺼지|(해제|만료|종료) (돼|되))|언제까지 (야|예|)|(얼마나|몇 분|몇 시간) 남았|남은 시간)
          (어|나|지|죠|) (요|) ${SHOW.ko}`,
      },
      slots: { change: describingSlots.change, zone: ZONE },
      example: { en: 'when does the block on 192.0.2.1 end?', ko: '언더어택 언제 끝나?' },
      async run({ listActive }, request, { change = '', zone = '' }) {
        const description = read({ change: `${change} ${zone}` });
        const { changes, unread } = await listActive(request);
        if (namesTimed(description)) {
          const { exact, related } = findFits(description, changes);
          // Words that no title explains cannot narrow the list, so it is given whole.
          const isNarrowed = exact.length > 0 || related.length === 0;
          return listing({ changes: isNarrowed ? exact : changes, unread }, request, isNarrowed);
        }
        // "How long is left?" is about a timed change only in the conversation that made one.
        const { values: named, kinds, rest } = description.main;
        const near = changes.filter((change) => change.request.conversation === request.conversation);
        const isBare = named.length + kinds.length === 0 && saysNothing(rest);
        return isBare && near.length > 0 ? listing({ changes: near, unread }, request, true) : undefined;
      },
    }),
  ];
}

function listing({ changes, unread }: ActiveList, request: Request, isNarrowed = false): ReplyBody {
  const { language, asOf } = request;
  const minutesLeft = ({ endsAt }: ActiveChange): number =>
    Math.max(0, Math.ceil((Date.parse(endsAt) - Date.parse(asOf)) / 60_000));
  const table = buildTable(
    groupActive(changes),
    [
      [{ en: 'Change', ko: '조치' }, (group) => titleOf(group, language)],
      [{ en: 'Left', ko: '남은 시간' }, ([change]) => timeLeft(minutesLeft(change))[language]],
      [{ en: 'Ends', ko: '종료' }, ([{ endsAt }]) => endsAt, 'time'],
      [{ en: 'Requester', ko: '요청자' }, ([change]) => change.request.asker.id],
      [{ en: 'Approver', ko: '승인자' }, ([{ approver }]) => approver],
    ],
    language,
  );
  const troubles = groupActive(changes).flatMap((group) =>
    group[0].trouble ? `⚠️ ${titleOf(group, language)}: ${group[0].trouble[language]}` : [],
  );
  const data = changes.map((change) => {
    const {
      request: { id, asker },
      step,
      source,
      action,
      title,
      zone,
      approver,
      startedAt,
      endsAt,
      trouble,
    } = change;
    const texts = { title: title[language], trouble: trouble?.[language] };
    return {
      requestId: id,
      step,
      source,
      action,
      zone,
      ...texts,
      requester: asker.id,
      approver,
      startedAt,
      endsAt,
      minutesLeft: minutesLeft(change),
    };
  });
  const notRead = {
    en: `${counted(unread, 'more timed change')} could not be read. This version of opsgate, or its secret, is not the one that stored them.`,
    ko: `시간 제한 조치 ${unread}건은 읽지 못했습니다. 저장할 때와 opsgate의 버전이나 시크릿이 다릅니다.`,
  };
  const isEmpty = changes.length === 0;
  return {
    status: 'answered',
    answer: {
      headline: headline(changes, unread, isNarrowed)[language],
      paragraphs: isEmpty ? [] : [...troubles, HINT[language]],
      tables: isEmpty ? [] : [table],
    },
    data: { changes: data },
    evidence: { ...emptyEvidence(asOf), complete: unread === 0, notices: unread > 0 ? [notRead[language]] : [] },
  };
}

function headline(changes: ActiveChange[], unread: number, isNarrowed: boolean): Phrase {
  const { length } = changes;
  if (length === 0 && unread > 0)
    return { en: 'I cannot tell what is active.', ko: '적용 중인 조치를 확인하지 못했습니다.' };
  if (length === 0) {
    return {
      en: `opsgate has no ${isNarrowed ? 'such ' : ''}timed change in force. This leaves out changes with no time limit, and those made elsewhere.`,
      ko: `opsgate가 적용 중인 시간 제한 조치${isNarrowed ? ' 중에 해당하는 것은' : '는'} 없습니다. 시간 제한이 없는 변경과 다른 곳에서 한 변경은 여기에 포함되지 않습니다.`,
    };
  }
  const troubled = changes.filter(({ trouble }) => trouble).length;
  const subject = counted(length, isNarrowed ? 'such change' : 'timed change');
  return {
    en: `${subject} ${length === 1 ? 'is' : 'are'} active.${troubled > 0 ? ` ${troubled} could not be lifted.` : ''}`,
    ko: `적용 중인 ${isNarrowed ? '해당 ' : ''}조치는 ${length}건입니다.${troubled > 0 ? ` 그중 ${troubled}건은 해제하지 못했습니다.` : ''}`,
  };
}

function timeLeft(minutes: number): Phrase {
  if (minutes === 0) return { en: 'past its end', ko: '종료 시각 지남' };
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  const join = (hour: string, minute: string): string =>
    [hours > 0 && hours + hour, rest > 0 && rest + minute].filter(Boolean).join(' ');
  return { en: join(' h', ' min'), ko: join('시간', '분') };
}
