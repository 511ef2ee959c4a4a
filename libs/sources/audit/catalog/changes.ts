import { z } from 'zod';
import { counted, type Phrase } from '#libs/base';
import { formatCount, buildTable } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { AuditLog } from './api.ts';
import { orElse, PeriodParams } from './period.ts';

const MAX_CHANGES = 1_000;

const State = z.enum(['applied', 'failed', 'unknown']);

const STATES: Record<z.infer<typeof State>, Phrase> = {
  applied: { en: 'applied', ko: '적용됨' },
  failed: { en: 'failed', ko: '실패' },
  unknown: { en: 'unknown', ko: '확인 불가' },
};

const Write = z.object({
  request_id: z.string(),
  actor: z.string(),
  approver: z.string().optional(),
  action: z.string(),
  zone: z.string().nullish(),
  state: State,
  undoes: z.unknown().optional(),
  diff: z.object({ before: z.unknown().optional(), after: z.unknown().optional() }),
});

export const botChanges = defineRecipe({
  name: 'bot.changes',
  topics: ['bot'],
  summary: { en: 'What this bot changed, newest first; 7 days by default', ko: '이 봇이 변경한 내역' },
  example: { en: 'what did the bot change this week?', ko: '이번 주에 봇이 뭐 바꿨어?' },
  returns:
    "{changes:[{at,request_id,requester,approver,action,zone,before,after,undo,state:'applied'|'failed'|'unknown'}],truncated}",
  params: PeriodParams,

  async run(log: AuditLog, params) {
    const query = `{kind="write", status=~"${State.options.join('|')}"}`;
    const { entries, truncated } = await log.events(query, log.window(orElse(params, { hours: 168 })), MAX_CHANGES);
    const changes = entries.map(({ at, event }) => {
      const { actor, undoes, diff, ...write } = Write.parse(event);
      return { at, requester: actor, ...write, ...diff, undo: Boolean(undoes) };
    });
    return { changes, truncated };
  },

  present({ changes, truncated }, { language }) {
    if (changes.length === 0) {
      return {
        headline: { en: 'I changed nothing in this window.', ko: '이 구간에는 제가 변경한 내역이 없습니다.' }[language],
      };
    }
    const [applied = 0, failed = 0, unknown = 0] = State.options.map(
      (state) => changes.filter((change) => change.state === state).length,
    );
    const parts = [
      {
        en: `I applied ${truncated ? 'at least ' : ''}${counted(applied, 'change')} in this window.`,
        ko: `이 구간에 변경 ${formatCount(applied)}건${truncated ? ' 이상' : ''}을 적용했습니다.`,
      },
      failed > 0 && { en: `${formatCount(failed)} failed.`, ko: `${formatCount(failed)}건은 실패했습니다.` },
      unknown > 0 && {
        en: `${formatCount(unknown)} could not be confirmed.`,
        ko: `${formatCount(unknown)}건은 적용 여부를 확인하지 못했습니다.`,
      },
    ];
    const undo = { en: ' (undo)', ko: ' (되돌리기)' }[language];
    const table = buildTable(
      changes,
      [
        [{ en: 'Time', ko: '시각' }, ({ at }) => at, 'time'],
        [{ en: 'Action', ko: '작업' }, (change) => change.action + (change.undo ? undo : '')],
        [{ en: 'Zone', ko: '존' }, ({ zone }) => zone],
        [
          { en: 'Change', ko: '내용' },
          ({ before, after }) => [before, after].filter(Boolean).map(inOneLine).join(' → '),
        ],
        [{ en: 'Asked by', ko: '요청자' }, ({ requester }) => requester],
        [{ en: 'Approved by', ko: '승인자' }, ({ approver }) => approver],
        [{ en: 'Result', ko: '결과' }, ({ state }) => STATES[state][language]],
      ],
      language,
    );
    return { headline: parts.flatMap((part) => (part ? part[language] : [])).join(' '), tables: [table] };
  },
});

function inOneLine(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return value.map(inOneLine).join(', ');
  return Object.entries(value)
    .map(([name, field]) => `${name}: ${inOneLine(field)}`)
    .join(', ');
}
