import type { Verify } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Store } from './store.ts';
import type { Writers } from './writers.ts';

/** What the service has to work with. */
export interface Office {
  service: Service;
  store: Store;
  writers: Writers;
  verify: Verify;
}
