/**
 * The words that ask for a report. No recipe allows their concept, which leaves the message to the report's form.
 * Without them, "review all zones" would be a list of zones, and "generate the monthly report" an order.
 */
export const reports = {
  'show fixedReport measure': `review (all|all our|all the|all of our|our|every) (zone|zones|domain|domains|sites),
    (존|도메인|사이트) (전체|전부|) 점검, (모든|전체|전) (존|도메인|사이트) (전부|다|) 점검,
    (generate|make|create|prepare|run) (me|us|) (the|a|our|) monthly report, (리포트|보고서) (만들어|작성|생성)`,
};
