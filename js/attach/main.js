// The entry of dist/attach.js: "emheap/attach" for a bundler, a script tag or a worker.
import { attach } from "./intercept.js";

attach(undefined);
