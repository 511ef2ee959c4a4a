// A shop's database, for the rules about JSON and generated columns.
import { startDatabase, type ServerName } from './servers.ts';
import { dialectOf, FAILING_FUNCTION } from './game.ts';

/** As in the game, denied values hold `qzsecret` and personal ones `vxperson`. Names and streets hold `Wyname`. */
export const SHOP_TABLES = {
  accounts: { deny: ['password_hash', 'profile.pin', 'profile.cards.cvc'], pii: ['email', 'profile.nick'] },
  orders: {},
};

const PROFILE = { plan: 'gold', nick: 'vxperson kit', pin: 'qzsecret2', cards: [{ brand: 'visa', cvc: 'qzsecret3' }] };
const DETAILS = { state: 'paid', cardholder: 'Bo Wyname', shipping: { street: '1 Wyname Road', country: 'KR' } };

const TABLES = (json: string, nick: string, plan: string) => `
  CREATE TABLE accounts (id int PRIMARY KEY, email varchar(99), password_hash varchar(99), full_name varchar(99), profile ${json},
    shouted varchar(99) GENERATED ALWAYS AS (upper(email)) STORED,
    nick varchar(99) GENERATED ALWAYS AS (${nick}) STORED,
    tier varchar(99) GENERATED ALWAYS AS (${plan}) STORED);
  CREATE TABLE orders (id int PRIMARY KEY, account_id int, status varchar(9), details ${json});
  INSERT INTO accounts (id, email, password_hash, full_name, profile)
    VALUES (1, 'vxperson@example.com', 'qzsecret1', 'Ada Wyname', '${JSON.stringify(PROFILE)}');
  INSERT INTO orders VALUES (7, 1, 'shipped', '${JSON.stringify(DETAILS)}');`;

const inMysql = (key: string) => `json_unquote(json_extract(profile, '$.${key}'))`;
const SCRIPTS = {
  postgresql: TABLES('jsonb', `profile->>'nick'`, `profile->>'plan'`),
  mysql: TABLES('json', inMysql('nick'), inMysql('plan')),
};

/** A shop's database, with JSON and generated columns. */
export async function startShop(server: ServerName) {
  const database = await startDatabase(server);
  await database.admin(SCRIPTS[dialectOf(server)]);
  if (server === 'mariadb') await database.admin(FAILING_FUNCTION);
  return database;
}
