import { loadPyodide } from "pyodide";

const python = await loadPyodide();
const proxies = [];

export default function act(isMended) {
  proxies.push(python.runPython("bytearray(100000)")); // leak
  if (isMended) proxies.pop().destroy();
}
