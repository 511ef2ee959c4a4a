export { cardHash, isApprover, needsSecondPerson, objectionTo } from './consent.ts';
export { cardsReply, stoppedAfter } from './replies.ts';
export { FROZEN, FROZEN_KEY, READ_ONLY, WRITABLE_KEY } from './switches.ts';
export { actionRefusal } from './permitted.ts';
export { createSigner, createVerifier, publicKeyOf } from './signatures.ts';
export type { Sign, Verify } from './signatures.ts';
export { offersOf, statusOf } from './standing.ts';
export { cardFacts, cardHeadline, cardLines, stepLines, stepTitle } from './wording.ts';
