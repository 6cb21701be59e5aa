import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { build, PROGRAMS, run } from "../helpers/build.js";
import { parseJson } from "../helpers/profile.js";
import { testVariants } from "../helpers/variants.js";

testVariants(
  "names are demangled, whole and valid JSON",
  {
    optimization: { test: ["-O2"], matrix: ["-O0"] },
    stacks: { test: ["stamped"], matrix: ["verify", "engine"] },
  },
  async ({ optimization, stacks }) => {
    const flags = [optimization, "-std=c++17", `--post-js=${PROGRAMS}/save_perfview.js`];
    const app = await build("names.cpp", { flags, options: `stacks=${stacks}` });
    const { profile } = await run(app);
    const numbers = Array.from({ length: 2000 }, (_, i) => i).join(", ");
    const longName = `void shop::longName<${numbers}>(std::__2::integer_sequence<int, ${numbers}>)`;
    const plainNew = "operator new(unsigned long)";
    const expected = [
      ["main;shop::Basket<char>::add(int, char const*);operator new[](unsigned long)", 2001],
      [`main;shop::Apple::restock();${plainNew}`, 2002],
      [`main;${longName};operator new[](unsigned long, std::nothrow_t const&)`, 2003],
      ["main;größe_測定;operator new(unsigned long, std::align_val_t)", 2304],
      [`main;operator"" _bytes(unsigned long long);${plainNew}`, 2005],
      [`main;back\\slash "quoted"\t</script>;${plainNew}`, 2006],
    ];
    assert.deepEqual(profile.stacks(), new Map(expected));

    const { Samples } = parseJson(readFileSync(`${app.folder}/heap.PerfView.json`));
    const name = Samples.find((sample) => sample.Metric === 2003).Stack[1];
    assert.ok(name.length <= 8192 && longName.startsWith(name.slice(0, -1)) && name.endsWith("…"));
  },
);
