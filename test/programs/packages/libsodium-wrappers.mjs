import sodium from "libsodium-wrappers";

await sodium.ready;

export default function act(isMended) {
  const state = sodium.crypto_generichash_init(null, 32); // leak
  sodium.crypto_generichash_update(state, "text");
  if (isMended) sodium.crypto_generichash_final(state, 32);
}
