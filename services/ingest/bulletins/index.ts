// What opsgate does unasked, which watches and alerts are built on. It checks `rights`, reads with an `unattended`
// request, tells people in one of the `bulletins`, and leaves one of the `signals` for the timeline.
import type { ApiKeys } from '#libs/access';
import type { Sign } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { openChannelRecord, openSignals, type Signals } from '#libs/signals';
import type { Results } from '../results/results.ts';
import { createBulletins, type BulletinPoster, type Bulletins } from './bulletins.ts';
import { createInbox, type OpenInbox } from './inbox.ts';
import { createRights, type Rights, type SlackRights } from './rights.ts';
import type { BulletinStore } from './store.ts';
import { createUnattended, type Unattended } from './unattended.ts';

export { withLead, type Bulletin, type BulletinButton } from './bulletin.ts';
export type { Bulletins } from './bulletins.ts';
export type { Rights } from './rights.ts';
export type { Unattended, UnattendedRead } from './unattended.ts';

export interface Unasked {
  rights: Rights;
  unattended: Unattended;
  bulletins: Bulletins;
  openInbox: OpenInbox;
  signals: Pick<Signals, 'add'>;
}

interface UnaskedOptions extends Service {
  keys: Pick<ApiKeys, 'find'>;
  results: Results;
  store: BulletinStore;
  sign: Sign;
  /** Undefined if Slack is not set up. It is a promise because Slack's interface is itself built from these parts. */
  slack: Promise<BulletinPoster & SlackRights> | undefined;
}

export function createUnasked(options: UnaskedOptions): Unasked {
  const { redis, sealer, now, store } = options;
  return {
    rights: createRights(options),
    unattended: createUnattended(options),
    bulletins: createBulletins(options),
    openInbox: createInbox(store, openChannelRecord(redis)),
    signals: openSignals(redis, sealer('signals'), now),
  };
}
