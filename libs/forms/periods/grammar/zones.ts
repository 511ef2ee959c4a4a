// The time zones that people name in words. PST means Pacific time in summer too, as it does to those who write it.
// CST, IST and BST are left out, because each stands for several zones.

export const ZONES: Record<string, { iana: string; said: string }> = {
  UTC: { iana: 'UTC', said: '(utc|gmt)(?![+-]\\d)|(?<=:\\d\\d(\\.\\d+)?)z' },
  KST: { iana: 'Asia/Seoul', said: 'kst|(korean?|seoul) time|(한국|서울) 시[간각]' },
  JST: { iana: 'Asia/Tokyo', said: 'jst|(japan|tokyo) time|(일본|도쿄) 시[간각]' },
  SGT: { iana: 'Asia/Singapore', said: 'sgt|singapore time|싱가포르 시[간각]' },
  PT: { iana: 'America/Los_Angeles', said: 'p[sd]?t|pacific( time)?(?!/)|(태평양|미국 서부) 시[간각]' },
  ET: { iana: 'America/New_York', said: 'e[sd]?t|eastern( time)?|new york time|(뉴욕|미국 동부) 시[간각]' },
  CET: { iana: 'Europe/Berlin', said: 'ces?t|(berlin|paris) time|(베를린|파리) 시[간각]' },
  'London time': { iana: 'Europe/London', said: '(london|uk) time|(런던|영국) 시[간각]' },
};
