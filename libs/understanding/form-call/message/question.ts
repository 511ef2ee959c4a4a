import type { Clock } from '#libs/base';
import type { Subject } from '#libs/forms';
import type { Form } from '#libs/messages';

/** A message that the rules left, with all that the call and its checks may know about it. */
export interface Question {
  text: string;
  clock: Clock;
  /** The subjects of the sources that the asker is granted. */
  subjects: Subject[];
  /** The knowledge sheets that the rules found the message to touch. */
  topics: string[];
  nearestForms: Form[];
  /** The form that answered the last question. */
  lastForm?: Form;
  /** The last question, if no form answered it. */
  lastText?: string;
  /** The zones or hosts under discussion. */
  places: string[];
}
