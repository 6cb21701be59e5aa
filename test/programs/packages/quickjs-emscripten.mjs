import { getQuickJS } from "quickjs-emscripten";

const vm = (await getQuickJS()).newContext();
const text = vm.newFunction("text", () => vm.newString("x".repeat(2000)));
vm.setProp(vm.global, "text", text);

export default function act(isMended) {
  vm.unwrapResult(vm.evalCode("Array.from({length: 99}, text).join().length")).dispose();
  const result = vm.evalCode("new Uint8Array(50000)"); // leak
  if (isMended) result.dispose();
}
