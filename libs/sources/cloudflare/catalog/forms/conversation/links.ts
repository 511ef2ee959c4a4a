// What the things of one answer are called by another subject, so that a conversation can move between the two.
import type { Subject } from '#libs/forms';
import type { Condition, Form, Row } from '#libs/messages';
import { is } from '../datasets/declaration.ts';
import { settingOf } from '../resources/zones.ts';

/** The security service that runs each family of rules. */
const SERVICES: Record<string, string> = {
  custom: 'custom',
  managed: 'managed',
  rateLimit: 'rateLimit',
  ipAccess: 'accessRules',
};

/** The settings that are security services too. */
const SERVICE_OF_SETTING: Record<string, string> = {
  botFightMode: 'botFight',
  securityLevel: 'securityLevel',
  underAttack: 'securityLevel',
  browserCheck: 'integrityCheck',
};

const conditionOn = ({ where = [] }: Form, name: string): Condition | undefined =>
  where.find(({ field, not }) => field === name && !not);

const hasOnly = ({ where = [] }: Form, ...names: string[]): boolean =>
  where.every(({ field, not }) => names.includes(field) && !not);

/** The values that the rows have in a field, if each has one. */
function valuesIn(rows: Row[], field: string): string[] | undefined {
  const values = rows.flatMap((row) => row[field] ?? []);
  return values.length > 0 && values.length === rows.length ? [...new Set(values)] : undefined;
}

/** Only security rules leave events. A managed rule is listed under its ruleset, and its events are not. */
function eventsOfRules(last: Form, rows: Row[]): Condition[] | undefined {
  const service = last.of === 'zones' ? SERVICE_OF_SETTING[last.show?.join() ?? ''] : undefined;
  if (service) return [is('service', service)];
  if (last.of !== 'rules') return undefined;
  const families = conditionOn(last, 'family')?.values ?? valuesIn(rows, 'family') ?? [];
  const services = families.flatMap((family) => SERVICES[family] ?? []);
  if (services.length < families.length) return undefined;
  if (services.length > 0 && hasOnly(last, 'family')) return [is('service', ...services)];
  const named = conditionOn(last, 'description');
  if (named) return [{ ...named, field: 'rule' }];
  const names = valuesIn(rows, 'description');
  return names?.every((name) => !name.includes('›')) ? [is('rule', ...names)] : undefined;
}

function rulesBehindEvents(last: Form, rows: Row[]): Condition[] | undefined {
  if (last.of === 'lists') {
    const names = conditionOn(last, 'name')?.values ?? valuesIn(rows, 'name');
    return names && [{ field: 'expression', op: 'contains', values: names.map((name) => `$${name}`) }];
  }
  const isOfEvents = last.of === 'firewall' || last.of === 'firewallEvents';
  const names = isOfEvents ? (conditionOn(last, 'rule')?.values ?? valuesIn(rows, 'rule')) : undefined;
  if (names) return [{ field: 'description', op: 'contains', values: names }];
  const services = isOfEvents ? (conditionOn(last, 'service')?.values ?? []) : [];
  const families = Object.keys(SERVICES).filter((family) => services.includes(SERVICES[family] ?? ''));
  if (families.length > 0 && families.length === services.length) return [is('family', ...families)];
  // Rate limiting answers with 429.
  return conditionOn(last, 'status')?.values.join() === '429' ? [is('family', 'rateLimit')] : undefined;
}

/** Only one setting of a zone can be looked up in the log, or the zone's own arrival. */
function changesToZones({ show = [], where = [] }: Form): Condition[] | undefined {
  const [name, ...others] = new Set([...show, ...where.map(({ field }) => field)]);
  if (name === undefined || others.length > 0) return undefined;
  if (['spf', 'dkim', 'dmarc'].includes(name)) return [is('kind', 'dns_record'), is('recordType', 'TXT')];
  if (name === 'created') return [is('kind', 'zone')];
  const setting = settingOf(name);
  return setting === undefined ? undefined : [is('target', setting)];
}

/** The log calls a rule by its description. */
function changesToRule(names: Condition['values']): Condition[] {
  return [is('kind', 'ruleset'), { field: 'target', op: 'contains', values: names }];
}

function changesToRules(last: Form, rows: Row[]): Condition[] | undefined {
  if (hasOnly(last, 'family')) return last.where ?? [is('kind', 'ruleset')];
  const names = conditionOn(last, 'description')?.values ?? valuesIn(rows, 'description');
  return names && changesToRule(names);
}

function changesToThings(last: Form, rows: Row[]): Condition[] | undefined {
  if (last.of === 'zones') return changesToZones(last);
  if (last.of === 'pageRules') return hasOnly(last) ? [is('kind', 'page_rule')] : undefined;
  if (last.of === 'rules') return changesToRules(last, rows);
  if (last.of === 'firewall' || last.of === 'firewallEvents') {
    const [rule, ...others] = conditionOn(last, 'rule')?.values ?? valuesIn(rows, 'rule') ?? [];
    return rule && others.length === 0 ? changesToRule([rule]) : undefined;
  }
  if (last.of !== 'records') return undefined;
  const types = conditionOn(last, 'type');
  const records = [is('kind', 'dns_record'), ...(types ? [{ ...types, field: 'recordType' }] : [])];
  if (hasOnly(last, 'type')) return records;
  const names = valuesIn(rows, 'name');
  return names && [...records, { field: 'target', op: 'contains', values: names }];
}

/** "Does anyone still go there?" is about a record's host, a rule's path, or the zones that were listed. */
function trafficToThings(last: Form, rows: Row[]): Condition[] | undefined {
  if (last.of === 'rules' || last.of === 'pageRules') {
    const path = conditionOn(last, 'path');
    return path && [path];
  }
  if (last.of === 'zones' && Array.isArray(last.scope)) return [];
  if (last.of === 'zones') {
    const names = last.where && valuesIn(rows, 'zone');
    return names && [is('zone', ...names)];
  }
  if (last.of !== 'records') return undefined;
  if (Array.isArray(last.scope) && hasOnly(last)) return [];
  const hosts = valuesIn(rows, 'name');
  return hosts && [is('host', ...hosts)];
}

/** The events behind a count have its conditions. */
function eventsBehindCount({ of, where = [] }: Form): Condition[] | undefined {
  return of === 'firewall' ? where : undefined;
}

export const LINKS: Record<string, Subject['sameThings']> = {
  firewall: eventsOfRules,
  firewallEvents: eventsBehindCount,
  rules: rulesBehindEvents,
  changes: changesToThings,
  traffic: trafficToThings,
};
