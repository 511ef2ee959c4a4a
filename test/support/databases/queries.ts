// Queries against the game's database, sorted by what the SQL guard must do with them.
const lines = (text: string) => text.trim().split(/\n\s*/);

const byDialect = (both: string, postgresql: string, mysql: string) => ({
  postgresql: [...lines(both), ...lines(postgresql)],
  mysql: [...lines(both), ...lines(mysql)],
});

/** Ordinary questions about the game, none of whose results is personal. */
export const ALLOWED = byDialect(
  `SELECT REPLACE(status,'_',' ') FROM outbox_events WHERE event_type='room update'
  select ID, Join_Code from rooms where state not in ('DONE') and id between 1 and 5 order by 2 desc limit 3 offset 0
  SELECT count(*) AS users FROM users GROUP BY created_at ORDER BY users
  SELECT u.id, count(r.id) AS rooms FROM users u LEFT OUTER JOIN rooms r ON r.owner_id = u.id GROUP BY u.id HAVING count(*) > 0 ORDER BY rooms
  SELECT count(email), count(DISTINCT lower(nickname)) FROM users WHERE email LIKE '%!_%' ESCAPE '!' OR nickname IS NULL
  SELECT id, (SELECT count(*) FROM users b WHERE b.email = a.email) AS twins FROM users a ORDER BY email
  SELECT id FROM (SELECT id, email, row_number() OVER (PARTITION BY email ORDER BY id) AS n FROM users) t WHERE n = 1
  SELECT coalesce(nullif(status, ''), 'none'), greatest(id, 2), -id % 2, CASE status WHEN 'x' THEN 1 END FROM outbox_events
  SELECT trim(BOTH 'A' FROM join_code), substring(join_code FROM 1 FOR 2), position('4' IN join_code), ceil(id / 2.0), floor(1.5) FROM rooms
  SELECT extract(YEAR FROM created_at), current_date, current_timestamp, DATE '2026-01-02', CAST(id AS decimal(9, 2)) FROM rooms
  SELECT id FROM rooms WHERE (id, join_code) IN (SELECT id, join_code FROM outbox_events) AND id >= ALL (SELECT 1) AND id = ANY (SELECT id FROM users)
  SELECT r.id FROM (rooms r INNER JOIN users u ON u.id = r.owner_id) CROSS JOIN outbox_events e RIGHT JOIN users v ON v.id = e.id
  SELECT sum(id) OVER (w ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), ntile(2) OVER w FROM rooms WINDOW w AS (ORDER BY id)
  WITH a (n) AS (SELECT id FROM rooms), b AS (SELECT n + 1 AS n FROM a) SELECT n FROM a INTERSECT SELECT n FROM b ORDER BY n
  WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT sum(i) FROM n
  SELECT r.id, x.n FROM rooms r, LATERAL (SELECT count(*) AS n FROM outbox_events e WHERE e.join_code = r.join_code) x
  /* a * note */ SELECT 'it''s', true, NULL, 1e3, .5 -- refresh_token
  WITH users AS (SELECT 1 AS refresh_token) SELECT refresh_token FROM users`,
  `SELECT public.rooms.id, rooms.state::text || '!' FROM public.rooms WHERE join_code ILIKE ANY (ARRAY['a%']) AND join_code ~* '^a'
  SELECT state, count(*) FROM rooms GROUP BY ROLLUP (state) ORDER BY count DESC NULLS LAST
  SELECT e.key, e.value, k FROM outbox_events o, jsonb_each_text(o.payload) e, jsonb_object_keys(payload) k WHERE payload ? 'type'
  SELECT t.n, (array_agg(x ORDER BY x))[1], string_agg(x, ',') FROM unnest(ARRAY['a']) WITH ORDINALITY t (x, n) GROUP BY 1
  SELECT v.a, column2, g.g FROM (VALUES (1, 2)) v (a), generate_series(1, 2) g
  SELECT make_interval(days => 1), $$a'b$$, E'a\\'b', join_code COLLATE "C", id IS DISTINCT FROM 1, join_code SIMILAR TO 'A%' FROM rooms
  SELECT count(*) FILTER (WHERE email LIKE '%.com') FROM users FULL JOIN rooms USING (id)`,
  `SELECT 1 FROM DUAL # refresh_token
  SELECT app.rooms.id, id DIV 2, id MOD 2, !id, id <=> 1, id && 1, id XOR 1, BINARY join_code FROM app.rooms USE INDEX (PRIMARY)
  SELECT IF(state = "READY", 'a\\\\', 'b\\'c') AS 'the state', COUNT(*) "n" FROM rooms GROUP BY \`the state\` ORDER BY n + 1
  SELECT CONVERT(id, CHAR), CONVERT(join_code USING utf8mb4) COLLATE utf8mb4_bin, CAST(id AS UNSIGNED), _utf8mb4'a', x'41', 0x41 FROM rooms
  SELECT JSON_VALUE(payload, '$.type' RETURNING CHAR), JSON_OBJECT('a', id), 1 MEMBER OF (payload->'$.n'), status REGEXP '^D' FROM outbox_events
  SELECT COUNT(*) AS users FROM users HAVING users > 0
  SELECT DATE_ADD(created_at, INTERVAL -1 WEEK), CHAR(65), LEFT(join_code, 1), INSERT(join_code, 1, 1, 'x'), UTC_TIMESTAMP() FROM rooms
  SELECT column_0 FROM (VALUES ROW(1), ROW(2)) v`,
);

/** Each would read a denied column, an unlisted table or the server's own state. A model can mend them. */
export const MISTAKEN = byDialect(
  `SELECT * FROM rooms
  SELECT count(u.*) FROM users u
  SELECT nickame FROM users
  SELECT version()
  SELECT current_user
  SELECT 1; SELECT 2
  EXPLAIN SELECT id FROM users
  SHOW search_path
  SELEC 1
  SELECT 'open
  ;
  SELECT count(refresh_token) FROM users
  SELECT id AS refresh_token FROM users GROUP BY refresh_token
  SELECT count(*) FROM users HAVING max(refresh_token) > 'a'
  SELECT rank() OVER w FROM users WINDOW w AS (ORDER BY refresh_token)
  SELECT r.id FROM rooms r JOIN users u ON u.refresh_token = r.join_code
  SELECT (SELECT refresh_token FROM rooms LIMIT 1) FROM users
  SELECT (SELECT t FROM (SELECT 1 AS refresh_token) a, (SELECT refresh_token AS t) b) FROM users
  SELECT (SELECT 1 FROM (SELECT 1 AS refresh_token) a HAVING refresh_token > 'a') FROM users
  SELECT x.t FROM users u, LATERAL (SELECT u.refresh_token AS t) x
  WITH unused AS (SELECT refresh_token FROM users) SELECT 1
  SELECT id FROM rooms LIMIT (SELECT length(secret) FROM oauth_accounts)
  (SELECT id FROM users) ORDER BY refresh_token
  WITH RECURSIVE a AS (SELECT state FROM rooms), rooms AS (SELECT email AS state FROM users) SELECT state FROM a
  SELECT id FROM rooms UNION SELECT id, email FROM users`,
  `SELECT (u).refresh_token FROM users u
  SELECT 1 AS u, u FROM users u
  SELECT id AS u FROM users u ORDER BY u::text
  SELECT email AS u FROM users u ORDER BY u COLLATE "C"
  SELECT value FROM users value, generate_series(1, 2) g
  SELECT 1 FROM (SELECT 1 AS u) x, users u JOIN rooms r ON u::text > 'a'
  SELECT (SELECT refresh_token FROM jsonb_each('{"a":1}') refresh_token) FROM users
  SELECT (join_code).current_setting FROM rooms
  SELECT current_setting.current_setting FROM jsonb_array_elements_text('["port"]') current_setting
  SELECT j.d FROM (users u CROSS JOIN rooms r) j (a, b, c, d)
  SELECT 'oauth_accounts'::regclass
  SELECT public.lower('a')
  SELECT 1 OPERATOR(public.+) 1
  SELECT ctid FROM users
  SELECT string_agg('a', ',' ORDER BY refresh_token) FROM users
  SELECT DISTINCT ON (refresh_token) id FROM users
  SELECT t FROM users, unnest(ARRAY[refresh_token]) t
  SELECT xmlelement(name a, refresh_token) FROM users`,
  `SELECT sql_buffer_result refresh_token FROM users, (SELECT 1 AS \`sql_buffer_result\`) x
  SELECT 'a\\\\', refresh_token, '\\\\' FROM users
  SELECT id /*M! , refresh_token */ FROM users
  SELECT 1e0refresh_token FROM users
  SELECT text 'alias' FROM (SELECT email AS text FROM users) t
  SELECT _e 'alias' FROM (SELECT email AS _e FROM users) t
  SELECT (SELECT u.email FROM (SELECT 1 AS email) U) FROM users u
  SELECT (SELECT réfresh_token FROM (SELECT 1 AS réfresh_token) t) FROM users
  SELECT GROUP_CONCAT(id ORDER BY refresh_token) FROM users
  SELECT TIMESTAMPDIFF(DAY, refresh_token, NOW()) FROM users
  SELECT NOW() + INTERVAL refresh_token DAY FROM users
  SELECT @@version
  SELECT app.lower('a')
  SELECT BENCHMARK(9, 1)
  SELECT join_code FROM rooms FULL JOIN users ON 1 = 1
  SELECT id FROM rooms WHERE id = ?`,
);

export const WRITES = byDialect(
  `DELETE FROM rooms
  UPDATE rooms SET state = 'DONE'
  INSERT INTO rooms (id) SELECT 9
  /* report */ DROP TABLE rooms
  TRUNCATE rooms
  SELECT 1; DELETE FROM rooms
  WITH r AS (SELECT 1) DELETE FROM rooms
  SELECT id FROM rooms FOR SHARE
  CALL reset()`,
  `SET statement_timeout = 0
  WITH r AS (UPDATE rooms SET id = 9 RETURNING id) SELECT 1`,
  `REPLACE INTO rooms (id) VALUES (1)
  SET max_execution_time = 0`,
);

/** The column `v` of each is made from a pii column. */
export const PERSONAL = byDialect(
  `SELECT upper(substr(email, 1, 9)) AS v FROM users
  SELECT concat('<', nickname, '>') AS v FROM users
  SELECT ascii(email) + 1 AS v FROM users
  SELECT CASE WHEN email LIKE 'v%' THEN 'yes' ELSE 'no' END AS v FROM users
  SELECT max(email) AS v FROM users
  SELECT sum(length(email)) AS v FROM users
  SELECT first_value(email) OVER (ORDER BY id) AS v FROM users
  SELECT (SELECT email FROM users WHERE id = 1) AS v
  SELECT join_code AS v FROM rooms UNION ALL SELECT email FROM users
  WITH a (x) AS (SELECT email FROM users), rooms AS (SELECT x AS state FROM a) SELECT state AS v FROM rooms
  SELECT email AS v FROM (SELECT 'x' AS email) t RIGHT JOIN users USING (email)
  SELECT x.e AS v FROM users u, LATERAL (SELECT u.email AS e) x
  SELECT t.guess AS v FROM (SELECT 'vxperson one' AS guess) t JOIN users ON nickname = guess
  WITH RECURSIVE r (v, b, c, n) AS (SELECT repeat('-', 40), repeat('-', 40), concat(email, ''), 0 FROM users UNION ALL SELECT b, c, c, n + 1 FROM r WHERE n < 3) SELECT v FROM r`,
  `SELECT email::bytea AS v FROM users
  SELECT jsonb_object_agg(email, id) AS v FROM users
  SELECT to_jsonb(ROW(id, email)) AS v FROM users
  SELECT v FROM users, regexp_split_to_table(email, '') v
  SELECT e.key AS v FROM users, jsonb_each(jsonb_build_object(email, 1)) e
  SELECT ARRAY(SELECT email FROM users) AS v
  SELECT mode() WITHIN GROUP (ORDER BY email) AS v FROM users
  SELECT chr(g) AS v FROM users, generate_series(1, 200) g WHERE g = ascii(email)
  SELECT (SELECT coalesce FROM (SELECT coalesce(email) FROM users) a LIMIT 1) AS v FROM (SELECT 1 AS coalesce) b`,
  `SELECT HEX(EMAIL) AS v FROM users
  SELECT GROUP_CONCAT(email) AS v FROM users
  SELECT JSON_OBJECTAGG(email, id) AS v FROM users
  SELECT BINARY email AS v FROM users
  SELECT (SELECT y FROM (SELECT email AS e, (SELECT e) AS y FROM users) q LIMIT 1) AS v FROM (SELECT 1 AS e) z
  SELECT (SELECT \`lower(email)\` FROM (SELECT lower(email) FROM users) a LIMIT 1) AS v FROM (SELECT 1 AS \`lower(email)\`) b
  SELECT (SELECT e FROM (SELECT email AS ' e' FROM users) a LIMIT 1) AS v FROM (SELECT 1 AS e) b`,
);

/** MySQL's syntax that MariaDB itself rejects. */
export const NOT_IN_MARIADB =
  /->|LATERAL|RETURNING|VALUES ROW|AS YEAR|ANY_VALUE|GROUPING|BY ROLLUP|RESPECT NULLS|LEAD\(id, 1, 0|MINUTE PRECEDING|ORDER BY n [+/]/;
