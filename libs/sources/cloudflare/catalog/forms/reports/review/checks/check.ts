// What a check of the review declares.
import type { OpsError, Phrase } from '#libs/base';
import type { Words } from '#libs/forms';
import type { CloudflareApi, Zone } from '../../../../api.ts';
import type { DnsRecord } from '../../../resources/fetch/records.ts';
import type { Site } from '../../../resources/site.ts';

/** Worst first. */
export const SEVERITIES = ['high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** One thing that a check finds wrong in a zone. The phrase says what. */
export interface Problem extends Phrase {
  severity: Severity;
  /** What is wrong, as a key. It must stay the same from one review to the next for as long as the problem does. */
  key: string;
  /** The DNS names that it is about, if it is not about the whole zone. */
  names?: string[];
  /** Other zones. The problem can be seen only by a review that also reads one of them. */
  via?: string[];
}

/** What a check may read beyond its own zone. Each zone's records are read once, whoever asks. */
export interface Surroundings {
  api: CloudflareApi;
  /** Every zone of ours, in the review's scope or not. */
  ownZones: () => Promise<Zone[]>;
  recordsOf: (zone: Zone) => Promise<DnsRecord[]>;
  /** Says that a part of the check could not be read. What the rest shows is still reported. */
  leftOut: (error: OpsError) => void;
}

/** Its words are those of the part of the report. */
export interface Check<Fact = unknown> extends Words {
  /** The part of a zone that it reads, as a zone's field names it. Checks that need the same part share a call. */
  needs?: string;
  /** What its findings are called, if its label does not say what is wrong. */
  heading?: Phrase;
  /** Why a finding matters, in one sentence. */
  why: Phrase;
  /** What the check cannot see of this zone, if anything. The answer says so when the check is asked for by name. */
  blindSpot?(fact: Fact): Phrase | undefined;
  /** Set on a check that a whole review leaves out. */
  onlyByName?: true;
  /** Throws an `OpsError` if the fact cannot be read, or is not Cloudflare's to know (see `scan.ts`). */
  read(site: Site, around: Surroundings): Promise<Fact>;
  /** `everyZone` holds this check's fact for each zone that was read. */
  judge(fact: Fact, everyZone: Fact[]): Problem[];
  /** What the answer about one zone says if there is no problem. */
  sayFine(fact: Fact): Phrase;
}

/** Checks a declaration against its own kind of fact. */
export function defineCheck<Fact>(check: Check<Fact>): Check<Fact> {
  return check;
}

/** A value that reads the same in every language. */
export function verbatim(text: string): Phrase {
  return { en: text, ko: text };
}
