// Vitest runs this once, before the system and slow tests.
import { bundledMain, setup as nameBundle } from './bundle.ts';

/** Builds the bundle ahead of the tests. A build in mid-test would stall the services that share the test's process. */
export function setup(): () => void {
  const removeBundle = nameBundle();
  bundledMain();
  return removeBundle;
}
