import { idOf } from '../../cloudflare/random.ts';
import type { Span, Trace } from '../traceql/spans.ts';
import { durationOf, type Activity } from './story.ts';

export interface LogLine {
  at: number;
  labels: Record<string, string>;
  line: string;
}

const traceIdOf = (index: number): string => idOf('trace', index);

export function logsOf(activities: Activity[]): LogLine[] {
  return activities.map(({ at, service, level = 'info', message, joinCode, fields, operation }, index) => {
    const traced = operation && {
      ...(operation.status && { route: operation.name, status: operation.status }),
      durationMs: durationOf(operation.steps),
      traceId: traceIdOf(index),
    };
    const line = JSON.stringify({ level: level.toUpperCase(), msg: message, joinCode, ...fields, ...traced });
    return { at, labels: { service_name: service, level }, line };
  });
}

export function tracesOf(activities: Activity[]): Trace[] {
  return activities.flatMap(({ at, service, joinCode, operation }, index) => {
    if (!operation) return [];
    const { name, status, steps } = operation;
    const room = joinCode === undefined ? undefined : { joinCode };
    const root: Span = {
      name,
      kind: status ? 'server' : 'consumer',
      start: at,
      ms: durationOf(steps),
      attributes: { ...room, ...(status && { 'http.route': name.replace(/^\w+ /, ''), 'http.status_code': status }) },
      error: steps.some(({ error }) => error) ? '' : undefined,
    };
    const children = steps.map((step, position): Span => {
      const start = at + durationOf(steps.slice(0, position)) - 1;
      return { ...step, kind: 'client', start, attributes: { ...room, ...step.attributes }, parent: root };
    });
    return [{ id: traceIdOf(index), service, spans: [root, ...children] }];
  });
}
