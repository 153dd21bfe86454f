export default {
  key: {
    offer: "Free, and fed by most watches.",
    operatorOffer: "Your own account, by the key in this Lapwing’s settings.",
    instead: "Use a key",
    label: "API key",
    where: "It is under Developer Settings, in",
    settings: "your {{provider}} settings",
    kept: "The key is stored encrypted. Lapwing only reads with it, unless you turn on sending of plans. Workouts that came to {{provider}} from Strava are not passed on, and in time Garmin’s may not be either.",
    account: "Whose workouts?",
    owner: "{{name}} (the key’s owner)",
    operator:
      "This connects the account whose key is in this Lapwing’s settings. {{provider}} allows that only for the key’s own holder.",
    submit: "Connect",
    connected: "{{provider}} is connected. The workouts are on the way.",
    polled: "Lapwing asks for new ones several times an hour.",
    withheld_one: "One workout is missing: it came from {{origin}}, and {{provider}} may not pass it on.",
    withheld_other: "{{count}} workouts are missing: they came from {{origin}}, and {{provider}} may not pass them on.",
    withheldAdvice: "Import them from an export",
    disconnectNote: "New workouts stop arriving, and Lapwing stops using the key. It stays valid at {{provider}}.",
    refused: "Reconnect with the current key, and the waiting workouts will follow.",
  },
} as const;
