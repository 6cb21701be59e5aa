import { XmlDocument } from "libxml2-wasm";

const documents = [];

export default function act(isMended) {
  documents.push(XmlDocument.fromString("<notes><note to='a'>text</note></notes>")); // leak
  documents.at(-1).toString();
  if (isMended) documents.pop().dispose();
}
