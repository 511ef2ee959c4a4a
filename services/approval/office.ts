import type { Verify } from '#libs/approvals';
import type { Service } from '#libs/service';
import type { Store } from './store.ts';
import type { Writers } from './writers.ts';

/** What the service has to work with. */
export interface Office {
  service: Service;
  store: Store;
  writers: Writers;
  verify: Verify;
}
