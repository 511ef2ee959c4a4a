// The rules and wording of a change that several services must agree on: who may approve, what a card says, and what
// state it is in. The approval service enforces them; ingest and query use them to answer early.
export { ACTIVE_KEY, readActiveChanges, sealActiveChange } from './active.ts';
export { actionRefusal, changesOffered } from './allowed-actions.ts';
export { amend, RESUMED, stepAmendment } from './amendments.ts';
export { cardHash, isAlone, isApprover, needsSecondPerson, NOT_ALONE, whyMayNotDecide } from './approvers.ts';
export { isEnding, nextActions, laterOutcome, requestStatus, TIMED_UNDO_SECONDS, UNDO_SECONDS } from './card-state.ts';
export { bodyLines, cardLines, groupedBody, cardNotices, planFile, wholeBody, type CardBody } from './card-body.ts';
export { cardFacts, cardHeadline, outcomeName } from './card-text.ts';
export { openClicks } from './clicks.ts';
export { diffLines } from './diff.ts';
export { APPLY_WITHIN_MS, applyWithinMs, isLarge, LARGE_PLAN } from './plan-size.ts';
export { announceWritable, FROZEN, FROZEN_KEY, ONLY_READS, noWriteCredentials, writableSources } from './read-only.ts';
export { cardsReply, failureAfter, stoppedAfter } from './replies.ts';
export { resumedRequests } from './resumed.ts';
export { ASKER_REVOKED, openRevocations } from './revocations.ts';
export { endsSoonEnough } from './time-limits.ts';
export { aboutSteps, urgency } from './warnings.ts';
export { MAX_WRITES, openWriteHistory, type WriteHistory } from './write-history.ts';
