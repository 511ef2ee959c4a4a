// A change's notices are kept in the Redis hash of its amendments, since both are later news of a request that has
// ended. One read then fetches both, and they expire together.
import type { Sealer } from '#libs/base';
import { KeptNotice, type Amendments } from '#libs/messages';

const PREFIX = 'notice:';

/** Makes the hash field for a notice. Its text can name a visitor's address, so it is encrypted. */
export function noticeField(sealer: Sealer, notice: KeptNotice): Amendments {
  const field = PREFIX + notice.id;
  return { [field]: sealer.seal({ version: 1, ...KeptNotice.parse(notice) }, field).toString('base64') };
}

/** Tells the notices of a hash from its amendments. The notices come oldest first. */
export function splitNotices(sealer: Sealer, fields: Amendments): { amendments: Amendments; notices: KeptNotice[] } {
  const { notices = [], amendments = [] } = Object.groupBy(Object.entries(fields), ([field]) =>
    field.startsWith(PREFIX) ? 'notices' : 'amendments',
  );
  return {
    amendments: Object.fromEntries(amendments),
    notices: notices
      .map(([field, sealed]) => KeptNotice.parse(sealer.open(Buffer.from(sealed, 'base64'), field)))
      .sort((a, b) => a.at.localeCompare(b.at)),
  };
}
