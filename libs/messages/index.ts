export { AuditEvent } from './audit-event.ts';
export { Classified, Intent } from './classified.ts';
export { footerLines, isFinal, Reply, replyTo, SEQUENCE, Status } from './reply.ts';
export type { ReplyBody } from './reply.ts';
export {
  Asker,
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
