"""The link options. options.json describes them, for `emheap flag` too."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .common import GB, KB, MB, SRC, RefusedError, read_json

DESCRIPTIONS: dict[str, dict[str, str]] = read_json(SRC / "port" / "options.json")

# The value of `stacks` that needs no stamps.
ENGINE_STACKS = "engine"

PRODUCTION = "production"

# The preset's values for these suit a sampled build only, so sample=0 brings back the defaults.
FOR_SAMPLING = ("stacks", "budget")


@dataclass(frozen=True)
class Options:
    """The bridge gets these under the same names."""

    preset: str
    enabled: bool
    features: str
    stacks: str
    callers: str
    sample: int  # bytes
    budget: int | None  # bytes; None is "auto"
    interval: int  # milliseconds
    symbols: str
    namespace: str
    hotkey: bool
    banner: bool

    @property
    def uses_stamps(self) -> bool:
        return self.stacks != ENGINE_STACKS

    @property
    def has_external_symbols(self) -> bool:
        return self.symbols == "external"

    @property
    def is_minimal(self) -> bool:
        return self.features == "minimal"

    def unmet_needs_of_minimal(self) -> list[str]:
        """What must change before a build can do with features=minimal."""
        needs = {
            "a sample= above 0": self.sample > 0,
            "stacks=engine": not self.uses_stamps,
            "symbols=external": self.has_external_symbols,
            "interval=0": self.interval == 0,
            "hotkey=false": not self.hotkey,
            "banner=false": not self.banner,
        }
        return [need for need, is_met in needs.items() if not is_met]


def parse_size(text: str) -> int:
    """`text` has matched its option's pattern."""
    number = text.rstrip("KkMmGgIiBb ")
    unit = text[len(number) :].strip()[:1].upper()
    return int(float(number) * {"K": KB, "M": MB, "G": GB}.get(unit, 1))


def parse_options(given: dict[str, str]) -> Options:
    values = {name: description["default"] for name, description in DESCRIPTIONS.items()}
    for name, value in given.items():
        if name not in DESCRIPTIONS:
            raise RefusedError(f"unknown option `{name}`. The options are {', '.join(values)}.")
        if not re.fullmatch(DESCRIPTIONS[name]["pattern"], value):
            expected = DESCRIPTIONS[name]["expected"]
            raise RefusedError(f"`{name}={value}` is not valid. Use {expected}.")
    if given.get("preset") == PRODUCTION:
        is_exact = "sample" in given and parse_size(given["sample"]) == 0
        for name, description in DESCRIPTIONS.items():
            if PRODUCTION in description and not (is_exact and name in FOR_SAMPLING):
                values[name] = description[PRODUCTION]
    values.update(given)
    if parse_size(values["sample"]) > GB:
        raise RefusedError(f"`sample={values['sample']}` is too large. Use 1GB or less.")
    options = Options(
        preset=values["preset"],
        enabled=values["enabled"] == "true",
        features=values["features"],
        stacks=values["stacks"],
        callers=values["callers"],
        sample=parse_size(values["sample"]),
        budget=None if values["budget"] == "auto" else parse_size(values["budget"]),
        interval=int(values["interval"]),
        symbols=values["symbols"],
        namespace=values["namespace"],
        hotkey=values["hotkey"] == "true",
        banner=values["banner"] == "true",
    )
    unmet = options.unmet_needs_of_minimal()
    if unmet and given.get("features") == "minimal":
        raise RefusedError(f"`features=minimal` needs {', '.join(unmet)}, as in preset=production.")
    return replace(options, features="all") if unmet else options
