// The types that the files of js/symbolize share.
import type { Script, ScriptCall } from "../bridge/types.js";

/** A call as a recording has it. The column is 0 where an older file or a JSON file lacks it. */
export type Call = ScriptCall & { file: string };

/** For each source file, the lines around its frames, each with its number. */
export type Sources = { name: string; lines: [number, string][] }[];

/** The JSON of a recording's scripts record. A recording may have several. */
export interface ScriptsRecord {
  /** Those whose frames have not been resolved. */
  scripts: Script[];
  /** The files that resolved frames are in. A file has no lines if its text is not known. */
  sources: Sources;
}

/** A script that the tool has read itself. */
export interface FoundScript extends Script {
  /** Where the map is on this machine, so that the sources which it lacks can be read. */
  mapPath?: string;
  /** The code is the engine's own copy, so it is sure to be what ran. */
  isFromEngine?: boolean;
}

/** Gives the candidates for a file that frames name, best first. */
export type FindScripts = (file: string) => FoundScript[];
