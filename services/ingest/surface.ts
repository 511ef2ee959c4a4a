import type { Language, Phrase } from '#libs/base';
import type { Asker, Decision, Origin, Payload, Reply, Request } from '#libs/messages';

/** A question or program from someone whom a surface has authenticated. */
export interface Submission {
  /** The same for every delivery of one message, so that it is answered once. */
  id: string;
  asOf: string;
  asker: Asker;
  origin: Origin;
  conversation: string;
  /** The asker's own, when known. */
  timezone?: string | undefined;
  input: Request['input'];
  context?: string | undefined;
  readOnly?: Request['readOnly'];
}

/** A request that names no conversation gets one of its own, named after it. It has no past, and no follow-up. */
export const standsAlone = ({ id, conversation }: Pick<Submission, 'id' | 'conversation'>): boolean =>
  conversation.endsWith(`:${id}`);

/** How a surface hands work in. Each method resolves once its message is durably on the bus, and not before. */
export interface Intake {
  /** Over-long input gets a refusal as its reply. `soon` lets the record trail behind, for one who awaits the reply. */
  submit(submission: Submission, pace?: 'now' | 'soon'): Promise<void>;
  /** Records that access was denied, and sends `reason` as the reply. */
  deny(submission: Submission, reason: Phrase): Promise<void>;
}

/** A click on Approve or Reject. `hash` is that of the card that was clicked, where the surface carries it. */
export type Click = Pick<Decision, 'planId' | 'verdict' | 'decider'> & { hash?: string | undefined };

/** Who clicked a button, and where. */
export type Clicker = Omit<Submission, 'input'>;

/** A button, and the plan or request that it is about. */
type Target = { to: string } & ({ planId: string } | { requestId: string });

export type Heard =
  /** The decision is on the bus. `whyUnheard` has a word for the decider until the approval service takes it up. */
  | { kind: 'sent'; seen: Reply; whyUnheard: () => Promise<string | undefined> }
  /** The plan is already past deciding. `seen` is the reply as it stood. */
  | { kind: 'settled'; seen: Reply }
  /** Only the decider is told. */
  | { kind: 'denied'; why: 'unknown' | 'rights' | 'conflict'; reason: Phrase; language: Language };

/** How a surface acts on a card. Each method resolves once its message is durably on the bus. */
export interface Desk {
  decide(click: Click): Promise<Heard>;
  /**
   * Gives the id of the request that answers with a card or a refusal: a new one, or the same one that is still open.
   * Undefined when the asker may not see the earlier one.
   */
  revisit(clicker: Clicker, revisits: NonNullable<Request['revisits']>): Promise<string | undefined>;
  /** Records a click that the surface itself turned away. */
  deny(clicker: Clicker, target: Target, reason: Phrase): Promise<void>;
}

/** A surface that pushes replies to its readers. Each method may be called again for the same message. */
export interface Outlet {
  /** Shows the request's latest reply, which `latest` reads. Throws to have it retried. */
  deliver(requestId: string, latest: () => Promise<Reply | undefined>): Promise<void>;
  announce(announcement: Payload<'announcements'>): Promise<void>;
  stop(): Promise<void>;
}
