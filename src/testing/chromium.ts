import { findOnPath } from "./needs.ts";

const UNWANTED_FEATURES = [
  // Each starts a renderer for every window, though no test has an address bar.
  ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIReloadButton", "InitialWebUI"],
  ["PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"],
  // Playwright turns these off too, but Chromium reads only the last list that it is given.
  ["AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect", "DestroyProfileOnBrowserClose"],
  ["HttpsUpgrades", "MediaRouter", "OptimizationHints", "PaintHolding", "Translate"],
].flat();

/** How the tests, and the script that takes the pictures of the manual, launch Chromium. */
export const CHROMIUM = {
  executablePath: ["chromium", "chromium-browser", "google-chrome"].map(findOnPath).find(Boolean),
  args: [
    "--disable-gpu",
    // A page lives for seconds, which repays neither optimised code nor processes of their own for these two.
    "--js-flags=--no-opt --no-maglev --single-threaded-gc",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    `--disable-features=${UNWANTED_FEATURES}`,
    // No name resolves, so nothing that Chromium or a page tries can leave this machine.
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
};
