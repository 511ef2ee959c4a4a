import type { Knowledge } from '#libs/sources/kit';

const common = `# SQL
sql.query(text, params?) → {rows, truncated}. One SELECT on the listed tables, 1,000 rows at most. Bind values as $1, $2 in either dialect, a list as IN ($1).`;

const sheet = `Whole numbers, counts included, are numbers. Decimals and integers past 2^53 are exact strings: compute in SQL, or use Number(). Times are ISO strings; one with no offset is as stored. JSON is parsed. A repeated column name becomes id_2.
A value made from a pii column comes as a token like [PII_0123456789ab]; counts do not. Pass a token as a parameter to find its row.
Never write * except in count(*).
Never count or sum rows in JavaScript: they may be cut. Aggregate in SQL.
Never use BETWEEN for a window: >= from AND < to.
Never splice a value into the text.
Never parse or compute with a token.
Never guess a column or a status: read the schema, or GROUP BY it.
Examples (your tables differ):
\`\`\`js
const { rows } = await sql.query('SELECT state, count(*) AS n FROM rooms WHERE created_at >= $1 GROUP BY state ORDER BY n DESC', [time.last({ days: 7 }).from]);
return rows;
\`\`\`
\`\`\`js
const { rows } = await sql.query('SELECT r.state, u.nickname FROM rooms r JOIN users u ON u.id = r.owner_id WHERE r.join_code = $1', ['A4BX']);
return observe(rows);
\`\`\``;

export const knowledge: Knowledge = { common, sheets: { sql: sheet } };
