// What a request for a new watch is read as.
import type { WatchRead, WatchRule } from '#libs/messages';
import type { Condition } from './conditions.ts';
import type { SaidPlace } from './place.ts';
import type { Timing } from './timing.ts';

export interface Wish {
  kind: 'create';
  /** `last` is whatever gave the conversation's last answer, which may be a program. */
  read: WatchRead | 'last';
  rule: WatchRule;
  timing: Timing;
  place?: SaidPlace | undefined;
}

/** A request that is plainly for a watch, and cannot be kept as it stands. */
export interface Unkept {
  kind: 'unkept';
  why: 'reminder' | 'judgement' | 'addressee' | 'condition' | 'question';
}

export const wishFor = ({ form, rule }: Condition, timing: Timing): Wish => ({
  kind: 'create',
  read: { form },
  rule,
  timing,
});
