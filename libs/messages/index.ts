// What the services say to each other: the schema of every request, reply, card and audit event, and the queues that
// carry them. Replies, plans and requests are also stored in these shapes, so a change here is a change of format.
export { Answer, Cell, Column, Series, Table, buildTable, Triage } from './answer/answer.ts';
export { SourceCall, combineEvidence, emptyEvidence, Evidence, Link } from './answer/evidence.ts';
export { formatBytes, formatCell, formatCount, formatPercent, isNumeric } from './answer/format.ts';
export { fitPlot, missingTable, peakOf, toPlots, type Plot } from './answer/plot.ts';
export { AuditEvent } from './audit-event.ts';
export { Amendments, Card, CardState, CardStep, Impact, Preview, StepId, StepState, TimeLimit } from './card.ts';
export { Applied, Decision, MAX_ROUNDS, MAX_STEPS, Proposal, Provenance, Step } from './change.ts';
export { AlertLook, Allowance, Classified, HELP, Intent, Spending, Usage } from './classified.ts';
export { Choice, Condition, Form, MAX_GROUPINGS, MAX_ROWS, MAX_TOP, Operator, Row, rowsOf } from './form.ts';
export {
  failure,
  footerLines,
  givenUpError,
  givenUpReply,
  isFinal,
  isKeepable,
  SayOffer,
  MAX_OFFERS,
  Offer,
  Reply,
  replyTo,
  RevisitOffer,
  textReply,
  sourcesUsed,
  Status,
  type ReplyBody,
} from './reply.ts';
export {
  Asker,
  requestDeadline,
  isGranted,
  REQUEST_LIFETIME_MS,
  MAX_CODE_CHARS,
  MAX_TEXT_CHARS,
  Origin,
  Received,
  RecipeCall,
  Request,
  Revisit,
  Scope,
  Turn,
  asCall,
  requestText,
} from './request.ts';
export { fileTooLarge, MAX_FILE_BYTES } from './file.ts';
export { isSharedPlace, Place, placeId } from './place.ts';
export { isDirectChannel, isUnattended, redirectedTo, replyDestination, whoAsked, type SlackThread } from './origin.ts';
export { Signal } from './signal.ts';
export { createSigner, createVerifier, publicKeyOf, type Sign, type Verify } from './signatures.ts';
export { encodeStage, isEnd, decodeStage, type Stage } from './stage.ts';
export { ActiveChange, KeptNotice, Notice } from './timed.ts';
export {
  Schedule,
  Threshold,
  Watch,
  WatchCondition,
  WatchDraft,
  WatchRead,
  WatchRule,
  WatchState,
  WatchStatus,
} from './watch.ts';
export {
  CONSUMER,
  inboxPrefix,
  KEY_PREFIX,
  payloadKey,
  streamName,
  subjectName,
  topics,
  type Payload,
  type Topic,
} from './topics.ts';
