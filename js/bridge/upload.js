// upload() of the public API.
import { messageOf } from "./console.js";

/**
 * @param {string | URL} url
 * @param {Uint8Array<ArrayBuffer>} body
 * @param {string} extension
 */
export async function post(url, body, extension) {
  const headers = {
    "Content-Type": `application/${extension.endsWith(".json") ? "json" : "octet-stream"}`,
  };
  const response = await fetch(url, { method: "POST", headers, body }).catch((cause) => {
    throw new Error(
      `The upload to ${url} failed (${messageOf(cause)}). Check the address and its CORS headers.`,
      { cause },
    );
  });
  if (!response.ok) throw new Error(`The upload to ${url} failed with status ${response.status}.`);
  return response;
}
