import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { EVENT_TYPES } from "../src/events/kinds.ts";

/** The server sends these as they are, so it never compresses at request time. */
const precompress: Plugin = {
  name: "precompress",
  writeBundle({ dir = "" }, bundle) {
    for (const [name, file] of Object.entries(bundle).filter(([name]) => /\.(js|css)$/.test(name))) {
      const content = file.type === "chunk" ? file.code : file.source;
      const brotli = brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
      writeFileSync(join(dir, `${name}.br`), brotli);
      writeFileSync(join(dir, `${name}.gz`), gzipSync(content, { level: 9 }));
    }
  },
};

export default defineConfig({
  plugins: [react(), precompress],
  define: { SERVER_EVENT_TYPES: JSON.stringify(EVENT_TYPES) },
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // One sheet keeps the order of rules fixed, whichever page is opened first.
    cssCodeSplit: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
  },
});
