export { AuditEvent } from './audit-event.ts';
export { Classified, HELP, Intent, Usage } from './classified.ts';
export {
  failure,
  footerLines,
  givenUp,
  internalFault,
  isFinal,
  Reply,
  replyTo,
  saying,
  sourcesOf,
  Status,
} from './reply.ts';
export type { ReplyBody } from './reply.ts';
export {
  Asker,
  deadlineOf,
  isGranted,
  LIFETIME_MS,
  MAX_CODE_CHARS,
  MAX_TEXT_CHARS,
  Origin,
  Received,
  RecipeCall,
  Request,
  Turn,
  wordsOf,
} from './request.ts';
export { topics } from './topics.ts';
export type { Payload, Topic } from './topics.ts';
export { Card, CardState, CardStep, Preview, StepId, StepState } from './card.ts';
export { Applied, Decision, MAX_ROUNDS, MAX_STEPS, Proposal, Provenance, Step } from './change.ts';
export { isLast, SEQUENCE, sequenceOf } from './sequence.ts';
export { CONSUMER, inboxOf, KEY_PREFIX, parcelOf, streamOf, subjectOf } from './names.ts';
