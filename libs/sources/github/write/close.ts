import type { Undoing } from '#libs/sources/kit';
import { CloseArgs } from '../catalog/actions.ts';
import { Proof, type Site } from './site.ts';
import { Memo, moveIssue, type Procedure } from './state.ts';

const NOT_OURS = {
  en: 'Someone else closed it, or it was reopened and closed again since.',
  ko: '다른 사람이 닫았거나, 그 뒤에 다시 열렸다가 닫힌 이슈입니다.',
};

export function close(site: Site, args: unknown): Procedure {
  const { number, reason } = CloseArgs.parse(args);
  return moveIssue(site, { number, to: { state: 'closed', state_reason: reason } });
}

export function undoClose(site: Site, { args, proof, memo }: Undoing): Procedure {
  const { number, reason } = CloseArgs.parse(args);
  return moveIssue(site, {
    number,
    to: { state: 'open', state_reason: 'reopened' },
    objection({ closed_by, closed_at, state_reason }) {
      const isOurs = closed_by === Memo.parse(memo).login && closed_at === Proof.parse(proof).closed_at;
      return isOurs && state_reason === reason ? undefined : NOT_OURS;
    },
  });
}
