// The entry point of dist/source-map-libraries.cjs, which load-libraries.js loads.
export { parse } from "@babel/parser";
export { AnyMap, decodedMappings } from "@jridgewell/trace-mapping";
