import Yoga from "yoga-layout";

const nodes = [];

export default function act(isMended) {
  nodes.push(Yoga.Node.create()); // leak
  nodes.at(-1).calculateLayout(100, 100);
  if (isMended) nodes.pop().free();
}
