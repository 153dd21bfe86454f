import { isIndoorKind, isKindOf, type Kind, type Sport, type SportKind } from "./sport.ts";

/**
 * Each list holds words and phrases between commas, where `*` stands for the rest of a word. Case and accents do not
 * count. The order does: a phrase uses up its words, so "bici da corsa" is no run and "Langlauf" no "Lauf".
 */
const SPORT_WORDS = compile<Sport>([
  ["transition", "transition, transición, transizione, transição"],
  [
    "other",
    `motor*, moto, water ski*, waterski*, wasserski*, jet ski*, jetski*, swim run, swimrun, wheelchair, horse ride,
    horse riding, horseback*, car ride, bus ride, train ride, boat ride, eislauf*, schlittschuh*, *skating, verlauf,
    ablauf, golf course`,
  ],
  [
    "ski",
    `ski de randonnée, *langlauf*, skilauf*, *skiing, ski, skis, skifahr*, skitour*, skiën, skitur, esquí, sci,
    scialpinismo, *skidåkning, längdskidor, langrenn, langrend, *hiihto, laskettelu, narciarstwo, narty, lyžování,
    běžky, лыж*`,
  ],
  ["hike", "schneeschuh*, marcha de montaña"],
  ["ride", "bici da corsa, vélo de course, course cycliste, carrera ciclista, randonnée à vélo, paseo en bici*"],
  ["ride", "passeio de bicicleta, marcha ciclista, radwander*, andar de bici*, andar en bici*"],
  [
    "ride",
    "fahrt am morgen, fahrt am mittag, fahrt am nachmittag, fahrt am abend, giro mattutino, giro pomeridiano, giro serale",
  ],
  [
    "run",
    `run, *running, jog, jogging*, joggen, jogg, laufrunde, lauftraining, rodaje, trčanje, løp, orienteering, parkrun, trailrun, *lauf, *laufen, course à pied,
    course matinale, course le, course du, course dans, course en, course de nuit, course sur, footing, carrera, correr,
    trote, córrer, cursa, corsa, corrida, hardlo*, ochtendloop, middagloop, namiddagloop, lunchloop, avondloop,
    nachtloop, duurloop, *löpning, löptur, löprunda, løping, *løpetur, *løb, løbetur, *juoksu, juoksulenkki, bieg,
    bieganie, běh, běhání, futás, alergare, koşu*, бег, забег, пробежка, біг, τρέξιμο`,
  ],
  [
    "ride",
    `ride, *bike, *biking, *biken, cycle, bicycle, cycling, bicycling, cyclocross, handcycl*, mtb, bmx, spinning,
    velomobile, radfahr*, radtour, radrunde, radausfahrt, radsport, virtuelle fahrt, cykel, sykkel, biciklizam, radeln, *rennrad*, fahrrad*, vélo, cyclisme, vtt, ciclismo, ciclisme,
    ciclista, bici, bicicleta, bicicletta, bicicletada, btt, pedalata, pedalada, pedal, *fiets*, wielrennen, ochtendrit, middagrit,
    namiddagrit, lunchrit, avondrit, nachtrit, *cykling, *cykeltur, *sykling, *sykkeltur, *pyöräily, pyörälenkki,
    rowerze, rowerem, rowerow*, kolarstwo, cyklistika, na kole, kerékpár*, ciclism, bisiklet*, велосипед*, велозаезд, заезд, велоспорт,
    ποδηλασία`,
  ],
  [
    "swim",
    `swim, swimming, *schwimm*, natation, nage, natación, nadar, natació, nuoto, nuotata, natação, *zwem*, *simning,
    *svømming, *svømning, *uinti, pływanie, plavání, úszás, înot, yüzme, плавание, заплыв, плавання, κολύμβηση`,
  ],
  [
    "hike",
    `hike, hiking, rucking, trekking, mountaineering, snowshoe*, *wandern, *wanderung, bergsteigen, bergtour,
    randonnée, rando, senderismo, senderisme, excursión, montañismo, escursion*, *vandring, fottur, fjelltur, *vaellus,
    patikointi, wandeltocht, turystyka piesza, wędrówka, turistika, túrázás, drumeție, поход, хайкинг, πεζοπορία`,
  ],
  [
    "walk",
    `walk, walking, gehen, *spazier*, marche, promenade, caminata, caminar, paseo, andar, camminata, passeggiata,
    caminhar, camminare, chód, caminhada, *wandeling, wandelen, *promenad, gåtur, gåing, *kävely, spacer, chodzenie, marsz, chůze, procházka, séta,
    gyaloglás, plimbare, yürüyüş*, ходьба, прогулка, περπάτημα`,
  ],
  [
    "row",
    `row, rowing, *rudern, aviron, rameur, remo, canottaggio, vogatore, roeien, rodd, roing, roning, *soutu,
    wioślarstwo, veslování, evezés, гребля`,
  ],
  [
    "strength",
    `strength, weight training, weightlifting, weight lifting, crossfit, cross fit, circuit training, krafttraining,
    gewichtstraining, musculation, entraînement aux poids, fuerza, pesas, musculación, pesi, musculação, treino de força,
    krachttraining, styrketr*, voimaharjoittelu, kuntosali, siłowy, siłownia, posilování, силовая`,
  ],
  ["yoga", "yoga, ioga, joga, jooga, йога, pilates"],
]);

/** A treadmill may be walked on, and gravel run on, so these count only beside no other sport. */
const WEAK_WORDS = compile<Sport>([
  ["run", "treadmill, laufband, tapis roulant, tapis de course, cinta de correr, esteira, loopband"],
  ["ride", "gravel"],
]);

/** A provider's list of sports has these, but in a title they mean something else as often as not. */
const LABELS: Record<string, Sport> = {
  course: "run",
  trail: "run",
  lopen: "run",
  rad: "ride",
  rit: "ride",
  giro: "ride",
  kolo: "ride",
  ga: "walk",
  gang: "walk",
  trilha: "hike",
  circuit: "strength",
  weights: "strength",
};

/** The first that the sport comes in counts. */
const KIND_WORDS = compile<Kind>([
  ["virtual", "virtual*, virtuel*, virtuale, zwift"],
  ["treadmill", "treadmill, laufband, tapis, cinta, esteira, loopband, löpband, indoor"],
  ["trainer", "indoor, trainer, spinning, stationary, rodillo, rulli"],
  ["machine", "indoor, machine, erg, ergometer, rameur, vogatore"],
  ["electric", "e bike, ebike, e biking, e mountain, emountain, emtb, electric, eléctrica, électrique, elettrica"],
  ["trail", "trail*, montaña, trilha, berglauf"],
  ["gravel", "gravel*"],
  ["cyclocross", "cyclocross, cyclo cross"],
  ["mountain", "mountain*, mtb, vtt, btt, montaña"],
  ["track", "track running, track run, track cycling, running track, pista, piste"],
  ["road", "road, street, rennrad*, carretera, strada, estrada, wielrennen"],
  ["openWater", "open water, openwater, freiwasser*, eau libre, aguas abiertas, acque libere, águas abertas"],
  ["pool", "pool, lap swim*, piscina, piscine, schwimmbad, zwembad"],
  ["snowshoe", "snowshoe*, schneeschuh*, raquettes, raquetas"],
  ["mountaineering", "mountaineering, bergsteigen, montañismo"],
  ["roller", "roller*"],
  ["touring", "backcountry, touring, skitour*, scialpinismo, randonnée, travesía"],
  ["crossCountry", "cross country, crosscountry, xc, nordic, *langlauf*, fond, fondo, längd*, langren*, hiihto, běžky"],
  ["alpine", "alpin*, downhill, resort, skifahr*"],
  ["nordic", "nordic, nordique, nórdica, sauvakävely"],
  ["circuit", "circuit, crossfit, cross fit"],
  ["pilates", "pilates"],
  ["elliptical", "elliptical, elliptique, elíptica, ellittica, crosstrainer, cross trainer"],
  ["cardio", "cardio, hiit, aerobic*"],
  ["paddle", "*paddl*, kayak*, kajak*, canoe*, sup"],
  ["snowboard", "snowboard*"],
  ["skate", "*skate, *skating, eislauf*, patinaje"],
  ["climb", "rock climb*, climbing, bouldering, klettern, escalade, escalada"],
]);

const INDOORS = pattern("indoor, virtual*, zwift, treadmill, spinning");

/**
 * Reads a sport's name by the words in it, in the major European languages, whether `TRAIL_RUNNING`, `TrailRun` or
 * "Course à pied", because providers add and respell names without notice.
 */
export function sportNamed(name: string | null | undefined): SportKind {
  const words = wordsOf(name ?? "");
  const label = words.trim();
  return withKind(sportsIn(words)[0] ?? (Object.hasOwn(LABELS, label) ? LABELS[label] : null) ?? "other", words);
}

/** Reads a person's own title. "Bull Run ride" names no sport: a wrong one would part it from its other recording. */
export function sportInTitle(title: string | null | undefined): SportKind {
  const words = wordsOf(title ?? "");
  const sports = sportsIn(words);
  return withKind((sports.length === 1 && sports[0]) || "other", words);
}

function sportsIn(words: string): Sport[] {
  const found = new Set<Sport>();
  let left = words;
  for (const [sport, names] of SPORT_WORDS) {
    const without = left.replace(names, "-");
    if (without !== left) found.add(sport);
    left = without;
  }
  return found.size > 0 ? [...found] : WEAK_WORDS.flatMap(([sport, names]) => (words.match(names) ? sport : []));
}

function withKind(sport: Sport, words: string): SportKind {
  const kind = KIND_WORDS.find(([kind, names]) => isKindOf(sport, kind) && words.match(names))?.[0] ?? null;
  return { sport, kind, indoor: isIndoorKind(kind) || words.match(INDOORS) !== null };
}

/** With a space on both sides of each word, since `\b` knows only the letters of English. */
function wordsOf(text: string): string {
  const spaced = text.slice(0, 200).replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, " ");
  return ` ${folded(spaced).replace(/\P{L}+/gu, " ")} `;
}

function folded(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function pattern(list: string): RegExp {
  const choices = folded(list).replace(/,\s*/g, "|").replaceAll("*", "\\S*");
  return new RegExp(`(?<= )(?:${choices})(?= )`, "g");
}

function compile<Meaning>(lists: [Meaning, string][]): [Meaning, RegExp][] {
  return lists.map(([meaning, list]) => [meaning, pattern(list)]);
}
