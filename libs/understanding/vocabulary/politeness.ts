const WISHING = '(want|wants|wanted|need|needs|like|love|would like|would love|have|has|able|possible|happen|hoping)';
const LOOK = '(see|eyeball|know|check|view|review|confirm|find out|look at|understand|catch up on|tell|show|list)';
const KOREAN_LOOK = '(조회|확인|체크|열람|파악|검토|점검|공유)';
const KOREAN_ASK = '(여쭤|여쭈어|물어)';

/** Long, polite ways to ask. Each is listed as a whole phrase, so that no verb of change can hide inside a match. */
export const politeness = {
  'want show': `(be|) ${WISHING} to ${LOOK}, (would|will) it be possible to ${LOOK}`,
  'show polite': `(may|can|could|might) (i|we) (ask|know), (asking|asked|asks) about, (send|sending) (over|me|us),
    (be able to|mind) (send|sending|sharing) (over|), paste, a copy of, like to read, be able to share,
    ${KOREAN_LOOK} (하고|해 보고) 싶 (어|은데|습니다|어서|네), ${KOREAN_ASK} (봐도|보아도) (될까|되나), ${KOREAN_ASK} (봅니다|볼게),
    여쭙 (고 싶 (어|습니다)|니다|습니다), 받아 (볼|보고 싶 (어|은데|습니다)), 안내 받 (을|고 싶 (어|습니다)), 알면 (됩니다|돼),
    (짚어|골라|추적|검토|전달|모아), 문의 (드립니다|드려), 알아 (보고 싶 (어|습니다)|볼)`,
  'want polite': `(would|will) it be possible to (get|have), (asking|asked|asks) for, (would|) appreciate, (would|) be grateful for, would love, -(을|를) 받을, 원 (합니다|해요), 희망 (합니다|해요)`,
  'request polite': `(can|could) you help (me|) (with|), would you be (so|) kind (enough|) to,
    (주시면|주면) (좋겠 (습니다|어)|됩니다|돼|고맙겠습니다|도움이 되겠습니다), 도와 (주시겠어요|주실래요|주실 수 있나요),
    (수|실 수) 있으 (세요|신가요|실까요|신지요), 부탁 (좀|) 드려도, 달라 (고|는|네요|고 합니다)`,
  'is polite': '(is|was|are) (asking|wondering), (has|have) asked',
  polite: `sorry (to (bother|trouble|bug|disturb) you|for the (bother|trouble|noise)), (pardon|excuse) me, apologies,
    if (that|it) (is|) (ok|okay|alright|all right|not too much trouble), (whenever|when|if) (convenient|you are free),
    at your convenience, no (rush|hurry), out of curiosity, thanks for your help,
    (번거로우시|수고스러우시|귀찮으시) 겠지만, (죄송|미안|실례) (합니다|해요|하지만), 편하실 때, 천천히, 다름이 아니라`,
  /** These Korean endings close a clause that gives the reason for asking. */
  'purpose pause': `-(려고|으려고) (요|하는데|하는데요|합니다|하니|해요|해서|해서요|하거든요|), -(해서요|어서요|아서요|와서요),
    -(어야|아야|해야) (해서|해서요|돼서|돼서요), 싶어서 (요|), 중 (인데|인데요|입니다|이라|이라서|이에요)`,
  'purpose article': 'for (a|an), it (is|) for (a|an|the|my|our)',
  purpose: `so (that|) (i|we) (can|),
    (i|we) (am|are|) (writing|preparing|planning|putting together|filling (in|out)|documenting|drafting|compiling)`,
};
