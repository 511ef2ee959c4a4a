import type { Keyring } from '#libs/base';
import { readAnchor, faultIn, readChain, type Link } from './chain.ts';
import { broken, readCheckpoint, requireReached } from './checkpoint.ts';
import type { Database } from './schema.ts';

const PAGE = 1_000;

export interface Verified {
  events: number;
  /** How many events retention has removed. */
  pruned: number;
  /** The sequence of the checkpoint's event. */
  checkpoint: number;
}

/** Verifies the whole log, and throws an `OpsError` that names the first fault. It can run while the service writes. */
export async function verify(database: Database, checkpointFile: string, keyring: Keyring): Promise<Verified> {
  // The checkpoint is read first, so that it cannot be newer than the snapshot of the database.
  const checkpoint = await readCurrent(checkpointFile, keyring);
  const snapshot = database.transaction().setIsolationLevel('repeatable read');

  return snapshot.execute(async (transaction) => {
    const anchor = await readAnchor(transaction);
    let last: Link = anchor;
    let page = await readChain(transaction, PAGE);
    for (; page.length > 0; page = await readChain(transaction, PAGE, last.sequence)) {
      for (const event of page) {
        const fault = faultIn(keyring, last, event);
        if (fault) throw broken(fault);
        last = event;
      }
    }
    if (!checkpoint) throw broken(`There is no checkpoint at ${checkpointFile}, so a cut end would go unseen.`);
    await requireReached(transaction, checkpoint);
    const head = await transaction.selectFrom('head').select('sequence').executeTakeFirst();
    if (head?.sequence !== last.sequence) throw broken(`The end of the log was cut after event ${last.sequence}.`);
    return { events: last.sequence - anchor.sequence, pruned: anchor.sequence, checkpoint: checkpoint.sequence };
  });
}

/**
 * Reads the checkpoint, and requires that the current secret signed it. A checkpoint vouches for the whole chain, so a
 * former secret, which may have leaked, is not accepted.
 */
async function readCurrent(file: string, keyring: Keyring): Promise<Link | undefined> {
  await readCheckpoint(file, keyring);
  return readCheckpoint(file, [keyring[0]]).catch(() => {
    throw broken(
      `The checkpoint ${file} is signed with a former secret, which vouches for nothing. Start opsgate once with the new one, then verify again.`,
    );
  });
}
