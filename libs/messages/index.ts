export { AuditEvent } from './audit-event.ts';
export { Classified, HELP, Intent, Usage } from './classified.ts';
export { failure, footerLines, givenUp, isFinal, Reply, replyTo, saying, SEQUENCE, Status } from './reply.ts';
export type { ReplyBody } from './reply.ts';
export {
  Asker,
  deadlineOf,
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
