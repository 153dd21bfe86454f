import i18next, { type BackendModule, type ResourceKey } from "i18next";
import { initReactI18next } from "react-i18next";
import type account from "../account/text/en.ts";
import type activity from "../activity/text/en.ts";
import type admin from "../admin/text/en.ts";
import type athlete from "../athlete/text/en.ts";
import type coach from "../coach/text/en.ts";
import type comments from "../comments/text/en.ts";
import type demo from "../demo/text/en.ts";
import type mail from "../mail/text/en.ts";
import { onPreferences, preferences } from "../preferences.ts";
import type programmes from "../programmes/text/en.ts";
import type recovery from "../recovery/text/en.ts";
import type results from "../results/text/en.ts";
import type season from "../season/text/en.ts";
import type sending from "../sending/text/en.ts";
import type steps from "../steps/text/en.ts";
import type ui from "../ui/text/en.ts";

declare module "i18next" {
  interface CustomTypeOptions {
    defaultNS: "ui";
    resources: {
      ui: typeof ui;
      account: typeof account;
      activity: typeof activity;
      admin: typeof admin;
      athlete: typeof athlete;
      coach: typeof coach;
      comments: typeof comments;
      demo: typeof demo;
      mail: typeof mail;
      season: typeof season;
      programmes: typeof programmes;
      results: typeof results;
      recovery: typeof recovery;
      sending: typeof sending;
      steps: typeof steps;
    };
  }
}

const CATALOGUES = import.meta.glob<ResourceKey>("../*/text/{en,es}.ts", { import: "default" });

const lazyCatalogues: BackendModule = {
  type: "backend",
  init() {},
  read(language, area, done) {
    CATALOGUES[`../${area}/text/${language}.ts`]?.().then(
      (catalogue) => done(null, catalogue),
      (error: Error) => done(error, true),
    );
  },
};

export async function startText(): Promise<void> {
  i18next.on("languageChanged", (language) => {
    document.documentElement.lang = language;
  });
  onPreferences(() => {
    if (preferences().language !== i18next.language) void i18next.changeLanguage(preferences().language);
  });
  await i18next
    .use(lazyCatalogues)
    .use(initReactI18next)
    .init({
      lng: preferences().language,
      // The types keep both catalogues complete, so only one is ever loaded.
      fallbackLng: false,
      ns: "ui",
      defaultNS: "ui",
      // React escapes what it renders. Values are not searched for further placeholders, so users' text stays text.
      interpolation: { escapeValue: false, skipOnVariables: true },
    });
}
