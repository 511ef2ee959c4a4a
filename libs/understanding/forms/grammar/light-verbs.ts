// Verbs that only say that something is there, or that it came or went. Each is safe to pass over because it cannot be
// an order: an English one is listed in the forms that no command has, and a Korean one is intransitive or past.

const ENGLISH = `exist~, happen~, occur~, appear~, show~ up, turn~ up, pop~ up, kick~ in, crop~ up, remain~, stays,
  staying, left, sits, sitting, lives, living, come~ in, came in, arrive~, goes, going, going on, going out, went out,
  lands, landing on, landed, flow~, eats, eating, ate, eaten, eat~ up, chew~ (through|up), burn~ (through|), consume~,
  takes up, taking up, took up, account~ for, makes up, making up, made up, make~, made, drives, driving, drove,
  contribut~, contribute~ to, responsible for, experience~, seen, seeing, saw, sees, receive~, got, get, gets,
  getting, gotten, doing, done, runs, running, ran, holds, holding, keeps, carries, carrying, use~, in use, in place,
  on file, set, set up, configured, defined, registered, listed, published, attached, bound, connected, linked,
  assigned, associated, installed, applied, hooked up, wired up, recorded, look~ like, looking, seem~, end~ up, sent,
  attracted, hand~ out, a thing, treating, says, say, leftover, left over, remaining, lingering, lying around, (made|make) it (over|across) to`;

const KOREAN = `있~, 있긴 (해|함|해요|한가|한가요|하나), 되~, 돼, 했~, 하는, 한, 하고 있~, 중인, 중이~, 존재하~, 남~,
  남아 있~, 살아 남~, 보이~, 봤~, 보셨~, 보신, 맞~, 맞는~, 나오~, 나는, 난, 났~, 나고 있~, 나가~, 뜨~, 떠 있~, 발생, 발생하~, 발생되~,
  생기~, 일어나~, 찍히~, 찍었~, 찍는, 찍음, 터짐, 남음, 잡히~, 쌓이~, 몰리~, 몰려 오~, 들어오~, 넘어오~, 들어갔~, 들어가 있~, 들어 있~, 들었~,
  올라가 있~, 올라간, 올라와 있~, 가는, 간, 갔~, 가요, 오는, 온, 왔~, 타는, 탄, 탔~, 타고, 거치~, 지나가~, 돌고 있~,
  도는, 돌아가~, 돌아, 걸리~, 걸어 (둔|놓은|놨~|뒀~), 물리~, 물고 있~, 붙~, 달리~, 잡아 (둔|놓은|놨~|뒀~),
  해 (둔|놓은|놨~|뒀~), 만들어 (둔|놓은|놨~|뒀~), 넣어 (둔|놓은|놨~|뒀~), 먹~, 잡아먹~, 차지하~, 쓰~, 쓰이~, 받~,
  만들어져 있~, 달아 (둔|놓은|놨~|뒀~), 달고, 발급 (해 둔|해 놓은|받아 둔), 찌꺼기, 남아, 넣은, 들어온, 들어와,
  가진, 가지고 있~, 갖고 있~, 들고 있~, 찼~, 찬, (사용|이용|운영|관리|보유) (하는|하고 있~|중|중인|되~),
  (설정|등록|적용|세팅|셋팅|구성|연결|할당|지정|기록|집계) (되~|한|했~)`;

export const LIGHT_VERBS = `${ENGLISH}, ${KOREAN}`;
