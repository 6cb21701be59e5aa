import { LuaFactory } from "wasmoon";

const lua = await new LuaFactory().createEngine();

export default function act() {
  lua.doStringSync("return 1");
}
