import type { Phrase } from '#libs/language';
import type { Asker, Origin, Payload, Reply, Request } from '#libs/messages';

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
}

/** How a surface hands work in. Each method resolves once its message is durably on the bus, and not before. */
export interface Intake {
  /** Over-long input gets a refusal as its reply. */
  submit(submission: Submission): Promise<void>;
  /** Records that access was denied, and sends `reason` as the reply. */
  deny(submission: Submission, reason: Phrase): Promise<void>;
}

/** A surface that pushes replies to its readers. Each method may be called again for the same message. */
export interface Outlet {
  /** Shows the request's latest reply, which `latest` reads. Throws to have it retried. */
  deliver(requestId: string, latest: () => Promise<Reply | undefined>): Promise<void>;
  announce(announcement: Payload<'announcements'>): Promise<void>;
  stop(): Promise<void>;
}
