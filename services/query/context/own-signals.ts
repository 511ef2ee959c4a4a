// Reads the alerts and the watches' findings of a period, as one asker may see them.
import type { Logger, Window } from '#libs/base';
import { formatCount, type Request, type Signal } from '#libs/messages';
import { MAX_SIGNALS, SIGNAL_DAYS, type ChannelRecord, type Signals } from '#libs/signals';
import type { Run } from '#libs/sources/kit';

const UNREAD = {
  en: "opsgate's record of alerts and watches could not be read, so they are missing.",
  ko: 'opsgate의 알림·감시 기록을 읽지 못해 해당 내용이 빠져 있습니다.',
};
const CUT = {
  en: `opsgate remembers alerts and what watches found for ${SIGNAL_DAYS} days, and only the newest ${formatCount(MAX_SIGNALS)}. The start of this period is older.`,
  ko: `opsgate는 알림과 감시 결과를 ${SIGNAL_DAYS}일 동안 최근 ${formatCount(MAX_SIGNALS)}건까지만 기억합니다. 이 기간의 앞부분은 그보다 오래되었습니다.`,
};

/** What it cannot read goes to `run.incomplete`. */
export type ReadSignals = (window: Window, run: Run) => Promise<Signal[]>;

export interface SignalDeps {
  signals: Pick<Signals, 'read'>;
  channels: Pick<ChannelRecord, 'mayRead'>;
  log: Logger;
}

export function signalsFor({ signals, channels, log }: SignalDeps, request: Request): ReadSignals {
  async function read(window: Window, run: Run): Promise<Signal[]> {
    try {
      const [found, mayRead] = await Promise.all([signals.read(window), channels.mayRead(request)]);
      if (found.isCut) run.incomplete(CUT);
      return found.signals.filter(mayRead);
    } catch (error) {
      log.warn({ err: error }, 'signals not read');
      run.incomplete(UNREAD);
      return [];
    }
  }

  return async (window, run) => {
    const found = await read(window, run);
    // The answer now holds these sources' data, so whoever is shown it again must be granted them.
    for (const source of new Set(found.flatMap(({ sources }) => sources)))
      run.reuse({ source, instance: 'default' }, 'what alerts and watches found');
    return found;
  };
}
