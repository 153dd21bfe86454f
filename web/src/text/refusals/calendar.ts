import type { calendarRefusal } from "../../../../src/calendar/refusals.ts";
import type { Sentences } from "../translation.ts";

export default {
  lastRecording: {
    en: "This is the workout's only recording, so there is nothing to split off.",
    es: "Es la única grabación del entrenamiento, así que no hay nada que separar.",
  },
  joinDeleted: {
    en: "One of the two is deleted. Restore it first.",
    es: "Uno de los dos está eliminado. Restáuralo primero.",
  },
  joinTooFar: {
    en: "These workouts are more than a day apart, so they cannot be joined.",
    es: "Hay más de un día entre estos entrenamientos, así que no se pueden unir.",
  },
  joinOther: {
    en: "That workout is gone, or is already part of this one. Choose another.",
    es: "Ese entrenamiento ya no existe o ya forma parte de este. Elige otro.",
  },
  multisport: {
    en: "A multisport recording has a sport for each leg. Edit the workout to change them.",
    es: "Una grabación multideporte tiene un deporte por segmento. Edita el entrenamiento para cambiarlos.",
  },
  noSuchLeg: {
    en: "The workout’s legs have changed. Open it again.",
    es: "Los segmentos del entrenamiento han cambiado. Vuelve a abrirlo.",
  },
  kindOfOtherSport: {
    en: "That kind belongs to another sport. Choose the sport first.",
    es: "Esa modalidad es de otro deporte. Elige primero el deporte.",
  },
  notTheirs: {
    en: "One of these workouts is gone, or has joined another. Reload the page.",
    es: "Uno de estos entrenamientos ya no existe o se ha unido a otro. Recarga la página.",
  },
  pickNotHeld: {
    en: "That recording has moved to another workout. Reload the page.",
    es: "Esa grabación ha pasado a otro entrenamiento. Recarga la página.",
  },
  splitNotHeld: {
    en: "That recording has moved to another workout. Reload the page.",
    es: "Esa grabación ha pasado a otro entrenamiento. Recarga la página.",
  },
  merged: { en: "This workout is now part of another.", es: "Este entrenamiento ahora forma parte de otro." },
  notByHand: {
    en: "This can be changed only in a workout that was typed in.",
    es: "Solo se puede cambiar en un entrenamiento anotado a mano.",
  },
  startsInFuture: {
    en: "This is in the future. Plan the workout instead.",
    es: "Es una fecha futura. Planifica el entrenamiento en su lugar.",
  },
  startsTooEarly: { en: "Choose a date from 1970 on.", es: "Elige una fecha a partir de 1970." },
  tooFarForTime: {
    en: "That is too far for the time. Check both.",
    es: "Es demasiada distancia para ese tiempo. Revisa ambos.",
  },
  rangeBackwards: {
    en: "The last day cannot be before the first.",
    es: "El último día no puede ser anterior al primero.",
  },
  rangeTooLong: { en: "Choose at most {{days}} days at a time.", es: "Elige como máximo {{days}} días cada vez." },
  unlikelyRace: {
    en: "Check the distance and the time. The race must last from 4 minutes to 4 hours.",
    es: "Revisa la distancia y el tiempo. La carrera debe durar entre 4 minutos y 4 horas.",
  },
  unlikelySwimTest: {
    en: "Check both times. The 400 m must take more than twice as long as the 200 m.",
    es: "Revisa ambos tiempos. Los 400 m deben durar más del doble que los 200 m.",
  },
} satisfies Sentences<keyof typeof calendarRefusal.rules>;
