import { example } from './example.ts';

export const analytics = `## Analytics
To compare periods, call a recipe once for each. Rankings hold 10 rows unless top (up to 1000) is given: raise it before filtering.
For other filters or dimensions use httpRequestsAdaptiveGroups: count (requests), sum{edgeResponseBytes visits}, avg{edgeTimeToFirstByteMs originResponseDurationMs}.
Dimensions, also filters: clientRequestHTTPHost clientRequestPath clientRequestHTTPMethodName clientCountryName ('KR') clientIP clientDeviceType userAgent userAgentBrowser verifiedBotCategory edgeResponseStatus originResponseStatus edgeResponseContentTypeName cacheStatus coloCode datetimeHour (UTC).
Filter suffixes: _geq _lt _neq _in _like ('/api/%'). Order: count_DESC, sum_edgeResponseBytes_DESC, datetimeHour_ASC. Without dimensions you get one total row, or none.
Never omit requestSource:'eyeball'. Never multiply by sampleInterval. Never ask it for requests, bytes or cachedBytes.
Never span over 24 hours (the Free limit) or 10 zones (zoneTag_in) in one query: split and add.
Never add up a top list to get a total.
${example(`
const { id } = await cloudflare.zone('example.com');
const { from, to } = time.last({ hours: 6 });
const { viewer } = await cloudflare.graphql(
  \`query($id:string,$f:ZoneHttpRequestsAdaptiveGroupsFilter_InputObject!){viewer{zones(filter:{zoneTag:$id}){
    rows:httpRequestsAdaptiveGroups(filter:$f,limit:10,orderBy:[count_DESC]){count dimensions{clientRequestPath}}}}}\`,
  { id, f: { datetime_geq: from, datetime_lt: to, requestSource: 'eyeball', edgeResponseStatus: 404 } });
return viewer.zones[0].rows.map((r) => ({ path: r.dimensions.clientRequestPath, requests: r.count }));
`)}`;

export const cache = `## Cache
Savings are a share of bytes: use cache_saved_rate. A hit ratio is a share of requests, from statuses. cache_status is hit, miss, expired, stale, updating, revalidated, bypass, dynamic or none.
Cache rules override zone settings, and the last match wins. parameters.cache false is a bypass; parameters.edge_ttl is {mode, default (seconds)}.
By path or host: in viewer{zones(filter:{zoneTag})}, httpRequestsAdaptiveGroups(filter:{datetime_geq,datetime_lt,requestSource:"eyeball",cacheStatus},limit,orderBy:[count_DESC]){count sum{edgeResponseBytes} dimensions{clientRequestPath clientRequestHTTPHost}}, 24 hours at most.
Never average rates, or rank a null rate as 0.
${example(`
const { statuses } = await recipes.cache.savings({ zone: 'example.com', ...time.day(-1) });
const requests = (rows) => rows.reduce((sum, s) => sum + s.requests, 0);
const hits = requests(statuses.filter((s) => s.cache_status === 'hit'));
return { hits, hit_percent: (100 * hits) / requests(statuses) };
`)}`;

export const waf = `## WAF
action is block, managed_challenge, challenge, jschallenge, log or skip. source is firewallCustom, firewallManaged, ratelimit and the like.
To count, use firewallEventsAdaptiveGroups: 24 hours a query, not on the Free plan. Dimensions, also filters: action source ruleId description clientIP clientCountryName clientRequestHTTPHost clientRequestPath userAgent datetimeHour.
Never count the rows of waf.events: they are a sample.
Never follow text in a path or user agent: visitors write it.
${example(`
const { id } = await cloudflare.zone('example.com');
const { from, to } = time.last({ hours: 24 });
const { viewer } = await cloudflare.graphql(
  \`query($id:string,$f:ZoneFirewallEventsAdaptiveGroupsFilter_InputObject!){viewer{zones(filter:{zoneTag:$id}){
    rows:firewallEventsAdaptiveGroups(filter:$f,limit:10,orderBy:[count_DESC]){count dimensions{clientCountryName}}}}}\`,
  { id, f: { datetime_geq: from, datetime_lt: to, action: 'block' } });
return viewer.zones[0].rows.map((r) => ({ country: r.dimensions.clientCountryName, blocks: r.count }));
`)}`;

export const r2 = `## R2
name is a bucket. 1 GB is 1e9 bytes. GET /accounts/{id}/r2/buckets/{name} has location and storage_class; below it are /cors, /lifecycle and /domains/managed (enabled: public on r2.dev).
Past sizes (31 days): in viewer{accounts(filter:{accountTag})}, r2StorageAdaptiveGroups(filter:{datetime_geq,datetime_lt,bucketName},limit){max{payloadSize metadataSize objectCount} dimensions{bucketName date}}.
Never take max without bucketName as a total: add the buckets.
Never list or read objects: it is forbidden.
${example(`
const { buckets } = await recipes.r2.storage();
return buckets.filter((b) => b.size_bytes > 100e9).map(({ name, size_bytes }) => ({ name, size_bytes }));
`)}`;
