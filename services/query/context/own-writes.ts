// Reads opsgate's own writes as one asker may see them.
import type { Clock, Logger, Window } from '#libs/base';
import { MAX_WRITES, type WriteHistory } from '#libs/changes';
import { formatCount, isGranted, type Asker } from '#libs/messages';
import type { OwnWrite } from '#libs/sources/kit';
import { AUDIT_SOURCE } from '../sources.ts';
import type { ReadWrites } from './others.ts';

const UNREAD = {
  en: "opsgate's record of its own changes could not be read, so the newest of them may be missing.",
  ko: 'opsgate가 직접 변경한 기록을 읽지 못해 최근 변경이 빠져 있을 수 있습니다.',
};

const CUT = {
  en: `opsgate remembers its newest ${formatCount(MAX_WRITES)} changes. Earlier ones show only if their source logged them.`,
  ko: `opsgate는 직접 변경한 최근 ${formatCount(MAX_WRITES)}건만 기억합니다. 그 전의 변경은 해당 소스의 로그에 있을 때만 표시됩니다.`,
};

export function ownWritesFor({ history, log }: { history: WriteHistory; log: Logger }, asker: Asker): ReadWrites {
  // Who asked and who approved is the audit log's to tell. A grant that the channel lacks does not count, because the
  // whole answer would then have to be private.
  const seesPeople = isGranted(asker, AUDIT_SOURCE) && !asker.personalSources?.includes(AUDIT_SOURCE);

  return async (window, run) => {
    try {
      const { writes: found, isCut } = await history.read(upToNow(window, run));
      if (isCut) run.incomplete(CUT);
      const writes = found.map((write) => datedWithin(window, write));
      return seesPeople ? writes : writes.map(withoutPeople);
    } catch (error) {
      log.warn({ err: error }, 'history of writes not read');
      run.incomplete(UNREAD);
      return [];
    }
  };
}

/** A window that ends now ends at a whole second, and a script may ask within the second in which its write was sent. */
function upToNow({ from, to }: Window, { asOf }: Clock): Window {
  return { from, to: Date.parse(asOf) - Date.parse(to) < 1_000 ? asOf : to };
}

function datedWithin({ to }: Window, write: OwnWrite): OwnWrite {
  return { ...write, at: new Date(Math.min(Date.parse(write.at), Date.parse(to) - 1)).toISOString() };
}

function withoutPeople({ asker: _asker, request: { approver: _approver, ...request }, ...write }: OwnWrite): OwnWrite {
  return { ...write, request };
}
