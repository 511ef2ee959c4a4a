export { cardHash, isApprover, needsSecondPerson, objectionTo } from './consent.ts';
export { cardsReply, stoppedAfter } from './replies.ts';
export { FROZEN, FROZEN_KEY, readOnly, WRITABLE_KEY } from './switches.ts';
export { actionRefusal, changesOffered } from './permitted.ts';
export { createSigner, createVerifier, publicKeyOf } from './signatures.ts';
export type { Sign, Verify } from './signatures.ts';
export { offersOf, statusOf, UNDO_SECONDS, undoneOf } from './standing.ts';
export { cardFacts, cardHeadline, cardLines, outcomeName, stepLines, stepTitle } from './wording.ts';
export { diffLines } from './diff.ts';
