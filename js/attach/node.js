// The entry of dist/attach.cjs and attach.mjs: "emheap/attach" under Node.
import "../bridge/text-globals.js";
import fs from "node:fs";
import workers from "node:worker_threads";
import { attach } from "./intercept.js";

attach({ fs, workers: () => workers });
