import { expect, it } from "vitest";
import { sportInTitle, sportNamed } from "./sport-words.ts";

it.each([
  ["RUNNING_TRAIL", "run", "trail", false],
  ["ULTRARUNNING_RUNNING", "run", null, false],
  ["TREADMILL_RUNNING", "run", "treadmill", true],
  ["Treadmill", "run", "treadmill", true],
  ["treadmill walking", "walk", "treadmill", true],
  ["EMountainBikeRide", "ride", "electric", false],
  ["GravelRide", "ride", "gravel", false],
  ["indoor_cycling", "ride", "trainer", true],
  ["VirtualRow", "row", "virtual", true],
  ["ROWING_V2", "row", null, false],
  ["open_water_swimming", "swim", "openWater", false],
  ["BIKE_TO_RUN_TRANSITION_V2", "transition", null, false],
  ["CROSS-COUNTRY_SKIING", "ski", "crossCountry", false],
  ["WeightTraining", "strength", null, false],
  ["Elliptical", "other", "elliptical", true],
  ["WATERSPORTS_WATER_SKI", "other", null, false],
  ["MOTORCYCLING_V2", "other", null, false],
  ["Course", "run", null, false],
  ["QUIDDITCH", "other", null, false],
  ["constructor", "other", null, false],
])("reads the sport %s as %s", (name, sport, kind, indoor) => {
  expect(sportNamed(name)).toEqual({ sport, kind, indoor });
});

it.each([
  ["run", "Morgenlauf|Course à pied le matin|Carrera de tarde|Corsa serale|Corrida matinal|Ochtendloop|Утренний забег"],
  ["run", "Löpning|Aamujuoksu|Poranny bieg|Ranní běh|CORRIDA DA MANHÃ"],
  ["ride", "Radfahrt am Abend|Sortie vélo|Vuelta ciclista|Bici da corsa|Pedalada|Avondrit|Pyöräily|Jazda na rowerze"],
  ["run", "Laufrunde|Lauftraining|Joggingrunde|Rodaje"],
  ["ride", "Fahrt am Morgen|Radrunde|Giro mattutino|Andar en bici|Andar de bicicleta|Cykel"],
  ["swim", "Schwimmen|Natación|Natacion|Nuoto|Zwemmen|Pływanie"],
  ["walk", "Spaziergang|Marche|Caminhada|Middagwandeling|Kävely"],
  ["hike", "Bergwanderung|Randonnée|Senderismo|Escursione|Vandring"],
  ["ski", "Skilanglauf|Ski de randonnée|Esquí de fondo|Hiihto"],
  ["other", "Bull Run ride|Lake loop|Half marathon course|Eislaufen|Horse ride|Track 12"],
])("finds %s in titles", (sport, titles) => {
  for (const title of titles.split("|")) expect([title, sportInTitle(title).sport]).toEqual([title, sport]);
});
