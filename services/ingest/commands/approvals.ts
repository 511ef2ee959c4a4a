// The commands that list plans, and that freeze and unfreeze changes.
import { counted } from '#libs/base';
import { FROZEN, outcomeName } from '#libs/changes';
import { textReply, buildTable, type Answer, type Reply, type Request } from '#libs/messages';
import { isFrozen, setFrozen } from '../decisions/freeze.ts';
import { isInChannel, isPrivate } from '../replies/private-replies.ts';
import { SHOW, type Command } from './command.ts';

const DONE = {
  freeze: {
    en: 'Changes are frozen: nothing more is sent until an approver says "unfreeze changes". Questions still work.',
    ko: '변경을 동결했습니다. 승인자가 "변경 동결 해제"라고 할 때까지 어떤 변경도 보내지 않습니다. 조회는 계속 됩니다.',
  },
  unfreeze: { en: 'Changes can be approved again.', ko: '동결을 해제했습니다. 다시 변경을 승인할 수 있습니다.' },
};

export const approvalCommands: Command[] = [
  {
    name: 'approvals.pending',
    intent: 'read',
    says: {
      en: `${SHOW.en} (approvals|pending (approvals|plans|changes|)) (list|)`,
      ko: `승인 대기 (중|중인|) (목록|건|리스트|) ${SHOW.ko}, 대기 (중|중인) 승인 (목록|) ${SHOW.ko}`,
    },
    example: { en: 'pending approvals', ko: '승인 대기 목록' },
    run: list('pending'),
  },
  {
    name: 'approvals.history',
    intent: 'read',
    says: {
      en: `${SHOW.en} ((approval|approvals) history|past (approvals|changes|plans))`,
      ko: `승인 (이력|내역|기록) ${SHOW.ko}`,
    },
    example: { en: 'approval history', ko: '승인 이력' },
    run: list('past'),
  },
  {
    name: 'changes.freeze',
    intent: 'write',
    says: { en: 'freeze (all|) (changes|)', ko: '((모든|) 변경 (전체|)|) 동결' },
    example: { en: 'freeze changes', ko: '변경 동결' },
    run: toggle('freeze'),
  },
  {
    name: 'changes.unfreeze',
    intent: 'write',
    says: { en: 'unfreeze (all|) (changes|)', ko: '(변경|) 동결 (해제|풀어)' },
    example: { en: 'unfreeze changes', ko: '변경 동결 해제' },
    run: toggle('unfreeze'),
  },
];

function list(which: 'pending' | 'past'): Command['run'] {
  return async ({ changeIndex, redis }, request) => {
    const { asker, language } = request;
    const [replies, frozen] = await Promise.all([changeIndex.list(which, asker), isFrozen(redis)]);
    return {
      status: 'answered',
      answer: { ...listing(which, replies, request), paragraphs: frozen ? [FROZEN[language]] : [] },
    };
  };
}

function toggle(command: keyof typeof DONE): Command['run'] {
  return async (context, request) => {
    const refusal = await setFrozen(context, request, command === 'freeze');
    return refusal ? textReply('refused', refusal, request) : textReply('answered', DONE[command], request);
  };
}

function listing(which: 'pending' | 'past', replies: Reply[], request: Request): Answer {
  const { language } = request;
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
  const titles = (reply: Reply): string => {
    if (isInChannel(request) && isPrivate(reply))
      return { en: '(sent by direct message)', ko: '(DM으로 전달됨)' }[language];
    const [first, ...more] = (reply.cards ?? []).flatMap(({ steps }) => steps);
    return `${first?.title[language]}${more.length > 0 ? ` (+${more.length})` : ''}`;
  };
  const table = buildTable(
    replies,
    [
      [{ en: 'Asked', ko: '요청 시각' }, (reply) => reply.request.asOf, 'time'],
      [{ en: 'Requester', ko: '요청자' }, ({ cards }) => cards?.at(-1)?.requester],
      [{ en: 'Change', ko: '변경' }, titles],
      which === 'pending'
        ? [{ en: 'Deadline', ko: '승인 기한' }, ({ cards }) => cards?.at(-1)?.expiresAt, 'time']
        : [{ en: 'Outcome', ko: '결과' }, (reply) => outcomeName(reply, language)],
      [{ en: 'Plan', ko: '계획 ID' }, ({ cards }) => cards?.at(-1)?.id],
    ],
    language,
  );
  return { headline, tables: length > 0 ? [table] : [] };
}
