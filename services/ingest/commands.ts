import { tableOf, type Answer } from '#libs/answer';
import { FROZEN, FROZEN_KEY, STATUS_NAMES } from '#libs/approvals';
import { counted, type Language } from '#libs/language';
import { saying, type Reply, type ReplyBody, type Request } from '#libs/messages';
import type { Service } from '#libs/service';
import { setFrozen } from './freeze.ts';
import type { Ledger } from './ledger.ts';

type Command = 'pending' | 'past' | 'freeze' | 'unfreeze';

/** Matched against the whole message with its spaces, punctuation and polite words taken out. */
const PHRASES: [Command, RegExp][] = [
  [
    'pending',
    /^(?:(?:list|show)?(?:approvals|pending(?:approvals|plans|changes)?)(?:list)?|승인대기(?:중인?)?(?:목록|건|리스트)?|대기중인?승인(?:목록)?)$/,
  ],
  ['past', /^(?:(?:list|show)?(?:approvals?history|past(?:approvals|changes|plans))|승인(?:이력|내역|기록))$/],
  ['freeze', /^(?:freeze(?:all)?(?:changes)?|(?:모든)?변경(?:을|전체)?동결|동결)$/],
  ['unfreeze', /^(?:unfreeze(?:all)?(?:changes)?|(?:변경)?동결을?(?:해제|풀어))$/],
];
const FILLER = /\b(?:please|pls|now|me|the)\b|(?:보여|알려|해)?\s*(?:줘|주세요)|좀|[\s\p{P}]/gu;

const DONE = {
  freeze: {
    en: 'Changes are frozen: nothing more is sent until an approver says "unfreeze changes". Questions still work.',
    ko: '변경을 동결했습니다. 승인자가 "변경 동결 해제"라고 할 때까지 어떤 변경도 보내지 않습니다. 조회는 계속 됩니다.',
  },
  unfreeze: { en: 'Changes can be approved again.', ko: '동결을 해제했습니다. 다시 변경을 승인할 수 있습니다.' },
};

/** The few messages that are about opsgate's own approvals, which ingest answers itself. Undefined for any other. */
export async function obey(service: Service, ledger: Ledger, request: Request): Promise<ReplyBody | undefined> {
  const { input, asker, language } = request;
  const bare = 'text' in input ? input.text.normalize('NFKC').toLowerCase().replace(FILLER, '') : '';
  const [command] = PHRASES.find(([, phrase]) => phrase.test(bare)) ?? [];
  if (command === undefined) return undefined;

  if (command === 'freeze' || command === 'unfreeze') {
    const refusal = await setFrozen(service, request, command === 'freeze');
    return refusal ? saying('refused', refusal, request) : saying('answered', DONE[command], request);
  }
  const [replies, frozen] = await Promise.all([ledger.list(command, asker), service.redis.exists(FROZEN_KEY)]);
  return {
    status: 'answered',
    answer: { ...listing(command, replies, language), paragraphs: frozen ? [FROZEN[language]] : [] },
  };
}

function listing(which: 'pending' | 'past', replies: Reply[], language: Language): Answer {
  const { length } = replies;
  const headline = {
    pending: {
      en: `${counted(length, 'plan')} waiting for a decision.`,
      ko: `승인 대기 중인 계획은 ${length}건입니다.`,
    },
    past: {
      en: `The latest ${counted(length, 'change request')} of the last 7 days.`,
      ko: `최근 7일의 변경 요청 중 최신 ${length}건입니다.`,
    },
  }[which][language];
  const titles = ({ cards = [] }: Reply): string => {
    const [first, ...more] = cards.flatMap(({ steps }) => steps);
    return `${first?.title[language]}${more.length > 0 ? ` (+${more.length})` : ''}`;
  };
  const table = tableOf(
    replies,
    [
      [{ en: 'Asked', ko: '요청 시각' }, ({ request }) => request.asOf, 'time'],
      [{ en: 'Requester', ko: '요청자' }, ({ cards }) => cards?.at(-1)?.requester],
      [{ en: 'Change', ko: '변경' }, titles],
      which === 'pending'
        ? [{ en: 'Deadline', ko: '승인 기한' }, ({ cards }) => cards?.at(-1)?.expiresAt, 'time']
        : [{ en: 'Outcome', ko: '결과' }, ({ status }) => STATUS_NAMES[status][language]],
      [{ en: 'Plan', ko: '계획 ID' }, ({ cards }) => cards?.at(-1)?.id],
    ],
    language,
  );
  return { headline, tables: length > 0 ? [table] : [] };
}
