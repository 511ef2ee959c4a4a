import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { resolveWindow } from '#libs/base';
import { SERVERS, startDatabase } from '#test/databases/servers';
import { dialectOf, sqlReader } from '#test/databases/game';

describe.each(SERVERS)('%s', (server) => {
  const dialect = dialectOf(server);
  const moment = dialect === 'mysql' ? 'datetime(6)' : 'timestamp';
  let database;
  beforeAll(async () => {
    database = await startDatabase(server);
  });
  afterAll(() => database.stop());

  describe('a window on a column of dates', () => {
    let openDays;
    beforeAll(async () => {
      const days = ['02-28', '03-01', '03-31', '04-01'].map((day) => `('2026-${day}', '2026-${day} 12:00:00')`);
      await database.admin(`CREATE TABLE days (day date, noon ${moment}); INSERT INTO days VALUES ${days.join()}`);
      openDays = sqlReader(database.url, { tables: { days: {} } });
    });

    async function daysIn(where, timezone, to = '2026-04-01T00:00') {
      const window = resolveWindow({ from: '2026-03-01T00:00', to }, { asOf: '2027-01-01T00:00:00Z', timezone });
      const text = where.replace('#1', window.from).replace('#2', window.to);
      const { rows } = await openDays({ timezone }).query(`SELECT day FROM ${text} ORDER BY day`, [
        window.from,
        window.to,
      ]);
      return rows.map(({ day }) => day.slice(5));
    }

    test.each([
      'days WHERE day >= $1 AND day < $2',
      'days WHERE $1 <= day AND $2 > day',
      `days WHERE day >= '#1' AND day < '#2'`,
      'days WHERE day >= CAST($1 AS date) AND day < date($2)',
      `days WHERE day >= CAST($1 AS ${moment}) AND day < CAST($2 AS ${moment})`,
      ...(dialect === 'mysql' ? [] : ['days WHERE day >= $1::timestamptz::date AND day < $2::timestamptz::date']),
      'days WHERE day BETWEEN $1 AND $2 AND day NOT IN ($2)',
      'days WHERE CAST(noon AS date) >= $1 AND date(noon) < $2',
      'days WHERE day >= $1 AND noon >= $1 AND day < $2',
      '(SELECT max(day) AS day FROM days GROUP BY noon) t WHERE day >= $1 AND day < $2',
    ])("holds the asker's days: %s", async (where) => {
      for (const timezone of ['Asia/Seoul', 'Europe/Berlin', 'UTC', 'America/New_York']) {
        expect(await daysIn(where, timezone), timezone).toEqual(['03-01', '03-31']);
      }
    });

    test.each([
      'days, (SELECT $1 AS a, $2 AS b) w WHERE day >= CAST(a AS date) AND day < CAST(b AS date)',
      dialect === 'mysql'
        ? 'days WHERE day >= $1 + INTERVAL 0 DAY AND day < $2'
        : 'days WHERE day <@ daterange($1, $2)',
    ])('is sent back where it would shift: %s', async (where) => {
      await expect(daysIn(where, 'Asia/Seoul')).rejects.toMatchObject({
        code: 'call_malformed',
        message: expect.stringContaining('wrong zone'),
      });
    });

    test("says so when its days are not the asker's", async () => {
      async function noticesOf(sql, timezone = 'Asia/Seoul') {
        const { query, evidence } = openDays({ timezone });
        await query(sql, ['2026-02-28T15:00:00Z', '2026-03-31T15:00:00Z']);
        return evidence().notices.join();
      }
      const local =
        dialect === 'mysql'
          ? `convert_tz(noon, '+00:00', '+09:00')`
          : `noon AT TIME ZONE 'UTC' AT TIME ZONE 'Asia/Seoul'`;
      expect(await noticesOf('SELECT date(noon) FROM days')).toContain("database's time zone");
      expect(await noticesOf('SELECT day FROM days WHERE day = current_date')).toContain('Yours is Asia/Seoul');
      expect(await noticesOf('SELECT day FROM days WHERE day BETWEEN $1 AND $2')).toContain('all of 2026-04-01');
      expect(await noticesOf('SELECT date(noon) FROM days', 'UTC')).toBe('');
      expect(await noticesOf(`SELECT date(${local}) FROM days WHERE day >= $1 AND day < $2`)).toBe('');
    });

    test('takes in the day on which it ends, and leaves a plain date as it is', async () => {
      expect(await daysIn('days WHERE day >= $1 AND day < date($2)', 'Asia/Seoul', '2026-03-01T07:00')).toEqual([
        '03-01',
      ]);
      expect(await daysIn('days WHERE day >= $1 AND day < $2', 'Asia/Seoul', '2026-03-01T07:00')).toEqual(['03-01']);
      const { query } = openDays({ timezone: 'America/New_York' });
      expect(
        (await query('SELECT day FROM days WHERE day = $1', [new Date('2026-03-01').toISOString()])).rows,
      ).toHaveLength(1);
    });
  });

  test('an instant means the same in any session time zone', async () => {
    const mine = dialect === 'mysql';
    await database.admin(
      `CREATE TABLE ticks (at ${mine ? 'timestamp' : 'timestamptz'}, wall ${moment});
        INSERT INTO ticks VALUES ('2026-01-02 00:00:00', '2026-01-02 09:00:00')`,
    );
    await database.admin(mine ? `SET GLOBAL time_zone = '+09:00'` : `ALTER DATABASE app SET TimeZone = 'Asia/Seoul'`);
    const { query, session } = sqlReader(database.url, { tables: { ticks: {} } })();
    const { rows } = await query('SELECT at FROM ticks WHERE at = $1 AND wall = $1 AND wall IN ($2)', [
      '2026-01-02T00:00:00.000Z',
      ['2026-01-01T19:00:00-05:00'],
    ]);
    expect(rows).toEqual([{ at: mine ? '2026-01-02T09:00:00' : '2026-01-02T09:00:00+09:00' }]);
    expect(await session.describe()).toMatch(/time zone (\+09:00|Asia\/Seoul)/);
  });
});
