// Turns the data of a read into things with keys, so that two reads can be compared.
import { z } from 'zod';
import { clip, isRecord } from '#libs/base';
import type { Inventory, InventoryThing, Subject } from '#libs/forms';
import type { Form, WatchRead } from '#libs/messages';
import { formOf } from './subject.ts';

const MAX_NAME_CHARS = 200;
const EVERY_PART = '*';
/** The fields that a program's rows are told apart by, best first. */
const USUAL_KEYS = ['id', 'key', 'number', 'name', 'zone', 'host', 'hostname', 'domain', 'title'];
/** A program declares nothing, so the fields that only count time are known by their names. */
const DRIFTING =
  /^(?:days?|hours?|minutes?|seconds?)_?(?:left|ago|until|remaining|since|to)|(?:^|_)age(?:_|$)|_ago$|^(?:window|now|as_of|(?:checked|generated|fetched)_at|expires_in|uptime|days|remaining)(?:_|$)/;
const RELATIVE_TIME =
  /\d[\d.,]* ?(?:(?:second|minute|hour|day|week|month)s? (?:ago|left)|(?:초|분|시간|일|주|개월) ?(?:전|후|뒤|남))|\bin \d+ (?:second|minute|hour|day|week|month)s?/g;

type Values = Record<string, unknown>;

const Rows = z.array(z.record(z.string(), z.unknown()));
const Listed = z.object({
  items: Rows.optional(),
  groups: Rows.optional(),
  unknown: z.number().default(0),
  has_more: z.boolean().optional(),
  coverage: z.object({ read: z.array(z.string()), failed: z.array(z.string()) }).optional(),
});

export interface Taken extends Inventory {
  /** Set if things may be missing from it in a way that `unread` does not cover. */
  hasGaps: boolean;
  /** Set if the source had nothing to look in, as when a token sees no zones. */
  isVoid?: boolean;
}

export function takeInventory(read: WatchRead, data: unknown, isComplete: boolean): Taken {
  const { form, subject } = formOf(read) ?? {};
  if (form && subject && subject.kind !== 'report') return ofList(form, subject, data, isComplete);
  const found =
    subject?.kind === 'report' && subject.inventory
      ? subject.inventory(data)
      : { things: ofValue(data, ''), unread: [] };
  return { ...found, hasGaps: !isComplete && found.unread.length === 0 };
}

function ofList({ by = [] }: Form, subject: Subject, data: unknown, isComplete: boolean): Taken {
  const { items, groups = [], unknown, has_more: hasMore = false, coverage } = Listed.parse(data);
  const zone = subject.scope === 'self' ? subject.key : subject.scope;
  const keys = items ? [...new Set([zone, subject.key])].filter((name) => name !== undefined) : by;
  // The groups of a measure come and go, but their figures move all the time.
  const isCompared = (name: string): boolean =>
    subject.kind === 'dataset' ? by.includes(name) : !subject.fields[name]?.drifts;
  const things = (items ?? groups).map((row): InventoryThing => {
    const values = Object.fromEntries(
      Object.entries(row)
        .filter(([name]) => isCompared(name))
        .map(([name, value]) => [name, ordered(value)]),
    );
    const own = keys.map((name) => values[name] ?? null);
    // A group that spans the zones needs every zone to be read.
    const parts = zone !== undefined && typeof row[zone] === 'string' ? [row[zone]] : items ? [] : [EVERY_PART];
    return {
      key: JSON.stringify(own),
      parts,
      values,
      name: nameOf(keys.map((name) => row[name])),
    };
  });
  const failed = coverage?.failed ?? [];
  return {
    things,
    unread: failed.length > 0 ? [...failed, EVERY_PART] : [],
    hasGaps: unknown > 0 || hasMore || (!isComplete && failed.length === 0),
    isVoid: coverage?.read.length === 0,
  };
}

/** A record's name says its zone, so only the last of the keys is needed unless they are unrelated. */
function nameOf(keys: unknown[]): string {
  const texts = keys.filter((key) => key !== null && key !== undefined && key !== '').map(toText);
  const needed = texts.filter((text, index) => !texts.slice(index + 1).some((later) => later.endsWith(text)));
  return clip(needed.join(' · '), MAX_NAME_CHARS);
}

/** The data of a program or a recipe. Each row of a list is a thing, and so is each value outside the lists. */
function ofValue(value: unknown, path: string): InventoryThing[] {
  const thing = (key: unknown, values: Values): InventoryThing => ({
    key: JSON.stringify([path, key]),
    parts: [],
    values,
    name: nameOf([path, key]),
  });
  if (isRecord(value) && !Array.isArray(value))
    return Object.entries(withoutDrift(value)).flatMap(([name, inner]) =>
      ofValue(inner, path ? `${path}.${name}` : name),
    );
  if (!Array.isArray(value)) return [thing(null, { value: steady(value) })];

  const rows = Rows.safeParse(value).data;
  if (!rows) return value.map((each) => thing(steady(each), {}));
  return rows.map((row) => {
    const values = steady(row) as Values;
    const key = USUAL_KEYS.find((name) => name in values) ?? Object.keys(values)[0] ?? '';
    return thing(values[key], values);
  });
}

function withoutDrift(record: Values): Values {
  const snakeCase = (name: string): string => name.replaceAll(/(?<=[a-z])(?=[A-Z])| /g, '_').toLowerCase();
  return Object.fromEntries(Object.entries(record).filter(([name]) => !DRIFTING.test(snakeCase(name))));
}

/** Takes out of a value whatever changes merely because time has passed. */
function steady(value: unknown): unknown {
  if (typeof value === 'string')
    return value.replaceAll(RELATIVE_TIME, (text) => text.replace(/\d[\d.,]*/, '…').replace(/s\b/, ''));
  if (Array.isArray(value)) return ordered(value.map(steady));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(withoutDrift(value)).map(([name, inner]) => [name, steady(inner)]));
}

/** An API may give a thing's several values in any order. */
function ordered(value: unknown): unknown {
  return Array.isArray(value) ? value.toSorted((a, b) => toText(a).localeCompare(toText(b))) : value;
}

export function toText(value: unknown): string {
  if (Array.isArray(value)) return value.map(toText).join(', ');
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}
