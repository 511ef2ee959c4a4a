// The engine looks up the time zone's offset for a wall-clock time as if that time were a UTC instant. The result is an
// hour off for some hours around each clock change. So all code that reads a wall-clock time goes through `onWall`.
import { define, host } from './host.ts';

const EngineDate = Date;
const { parse: engineParse } = Date;

function onWall(read: () => number): number {
  host.wallClock(true);
  try {
    return read();
  } finally {
    host.wallClock(false);
  }
}

function parse(input: unknown): number {
  const text = String(input);
  return text.endsWith('Z') ? engineParse(text) : onWall(() => engineParse(text));
}

function fromWall(wallMs: number): number {
  return Number.isNaN(wallMs) ? NaN : parse(new EngineDate(wallMs).toISOString().slice(0, -1));
}

for (const field of ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'] as const) {
  define(Date.prototype, {
    [`set${field}`](this: Date, ...args: [number]): number {
      const wall = new EngineDate(this.getTime() - this.getTimezoneOffset() * 60_000);
      return this.setTime(fromWall(wall[`setUTC${field}`](...args)));
    },
  });
}

const ZonedDate = new Proxy(EngineDate, {
  construct(target, args: unknown[], newTarget): Date {
    if (args.length > 1) args = [fromWall(EngineDate.UTC(...(args as [number, number])))];
    else if (typeof args[0] === 'string') args = [parse(args[0])];
    return Reflect.construct(target, args, newTarget) as Date;
  },
});

define(EngineDate, { parse });
define(EngineDate.prototype, { constructor: ZonedDate });
define(globalThis, {
  Date: ZonedDate,
  performance: {
    now: () => 0,
    get timeOrigin() {
      return EngineDate.now();
    },
  },
});
