import { type Profiler, Session } from "node:inspector";

/** Names the blocks of code that ran since it was last called, each with roughly how often. */
export type TakeCoverage = () => string[];

/** V8 counts blocks only in functions that it compiles from now on, so import the code afterwards. */
export function startCoverage(urls: RegExp): TakeCoverage {
  const session = new Session();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  return () => {
    let scripts: Profiler.ScriptCoverage[] = [];
    // A session on its own thread answers before `post` returns.
    session.post("Profiler.takePreciseCoverage", (error, coverage) => {
      if (error) throw error;
      scripts = coverage.result;
    });
    return scripts
      .filter(({ url }) => urls.test(url))
      .flatMap(({ scriptId, functions }) =>
        functions
          .flatMap(({ ranges }) => ranges)
          .map(
            ({ startOffset, count }) =>
              `${scriptId}:${startOffset}:${Math.min(3, Math.ceil(Math.log2(count + 1) / 2))}`,
          ),
      );
  };
}
