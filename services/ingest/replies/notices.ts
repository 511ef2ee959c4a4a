import { OpsError } from '#libs/base';
import { createVerifier } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Results } from '../results/results.ts';
import { DELIVERY_ATTEMPTS, type ReplyPoster } from './relay.ts';

interface NoticeOptions extends Pick<Service, 'bus' | 'keyring'> {
  results: Pick<Results, 'addNotice' | 'addAmendments'>;
}

/** Takes notices off the bus: keeps each with its request's result, and posts it in Slack. */
export function relayNotices({ bus, keyring, results }: NoticeOptions, slack: ReplyPoster | undefined): void {
  const verify = createVerifier(keyring('verifying'));
  bus.consume('notices', {
    concurrency: 16,
    attempts: DELIVERY_ATTEMPTS,
    async handle(notice) {
      const { id, request, amends = {} } = notice;
      if (!verify('request', request))
        throw new OpsError('Ingest did not sign the request of this notice.', { code: 'notice_unsigned' });
      for (const [earlierId, amendments] of Object.entries(amends)) await results.addAmendments(earlierId, amendments);
      await results.addNotice(notice);
      if (!slack) return;
      await Promise.all([
        slack.notify(notice),
        ...Object.keys(amends).map((requestId) => bus.publish('postings', `${requestId}:${id}`, { requestId })),
      ]);
    },
  });
}
