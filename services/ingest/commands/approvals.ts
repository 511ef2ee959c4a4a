// The commands that list plans, and that freeze and unfreeze changes.
import { counted } from '#libs/base';
import { FROZEN, outcomeName } from '#libs/changes';
import { textReply, buildTable, type Answer, type Reply, type Request } from '#libs/messages';
import { isFrozen, setFrozen } from '../decisions/freeze.ts';
import { isInChannel, isPrivate } from '../replies/private-replies.ts';
import type { Command } from './command.ts';

const DONE = {
  freeze: {
    en: 'Changes are frozen: nothing more is sent until an approver says "unfreeze changes". Questions still work.',
    ko: '변경을 동결했습니다. 승인자가 "변경 동결 해제"라고 할 때까지 어떤 변경도 보내지 않습니다. 조회는 계속 됩니다.',
  },
  unfreeze: { en: 'Changes can be approved again.', ko: '동결을 해제했습니다. 다시 변경을 승인할 수 있습니다.' },
};

const list = (which: 'pending' | 'past', ...phrases: RegExp[]): Command => ({
  phrases,
  async run({ changeIndex, redis }, request) {
    const { asker, language } = request;
    const [replies, frozen] = await Promise.all([changeIndex.list(which, asker), isFrozen(redis)]);
    return {
      status: 'answered',
      answer: { ...listing(which, replies, request), paragraphs: frozen ? [FROZEN[language]] : [] },
    };
  },
});

const toggle = (command: keyof typeof DONE, ...phrases: RegExp[]): Command => ({
  phrases,
  async run(context, request) {
    const refusal = await setFrozen(context, request, command === 'freeze');
    return refusal ? textReply('refused', refusal, request) : textReply('answered', DONE[command], request);
  },
});

export const approvalCommands: Command[] = [
  list(
    'pending',
    /^(?:(?:list|show) (?:me )?(?:the )?)?(?:approvals|pending(?: approvals| plans| changes)?)(?: list)?$/i,
    /^(?:승인 ?대기(?: ?중인?)?(?: ?목록| ?건| ?리스트)?|대기 ?중인? ?승인(?: ?목록)?)$/,
  ),
  list(
    'past',
    /^(?:(?:list|show) (?:me )?(?:the )?)?(?:approvals? history|past (?:approvals|changes|plans))$/i,
    /^승인 ?(?:이력|내역|기록)$/,
  ),
  toggle('freeze', /^freeze(?: all)?(?: changes)?$/i, /^(?:(?:모든 ?)?변경(?:을| ?전체)? ?)?동결$/),
  toggle('unfreeze', /^unfreeze(?: all)?(?: changes)?$/i, /^(?:변경 ?)?동결을? ?(?:해제|풀어 ?줘)$/),
];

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
