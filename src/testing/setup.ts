import { setFlagsFromString } from "node:v8";
import { NURSERY_FLAGS } from "./v8-flags.ts";

// This process has its large nursery by now. Left set, the flags would override the limits of the decoder's threads.
for (const flag of NURSERY_FLAGS) setFlagsFromString(`${flag}=0`);
