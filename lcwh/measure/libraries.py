"""Which modules are the user's own, and the versions of the others."""

import re
import sys
from collections.abc import Iterable
from importlib import import_module, metadata, util
from pathlib import Path

# Every fit runs through these.
_CORE = ("numpy", "pandas", "scipy", "sklearn")


def is_own(module: str) -> bool:
    """True of scripts, notebooks, local modules and editable installs, whose code changes without a new version."""
    package = module.partition(".")[0]
    if package == "__main__":
        return True
    if package in _CORE:
        return False
    try:
        spec = util.find_spec(package)
    except ValueError:
        return True
    if spec is None:
        return True
    if spec.origin in ("built-in", "frozen"):
        return False
    places = [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""]]
    if package in sys.stdlib_module_names:
        # A local module can shadow one of Python's.
        return not all(place.is_relative_to(sys.base_prefix) for place in places)
    return not all({"site-packages", "dist-packages"} & set(place.parts) for place in places)


def versions(modules: Iterable[str]) -> dict[str, str]:
    """Of Python, the core libraries, the distributions that hold `modules`, and all that those require."""
    found = {"python": "{}.{}".format(*sys.version_info), **{name: import_module(name).__version__ for name in _CORE}}
    packages = {module.partition(".")[0] for module in modules} - {*_CORE, *sys.stdlib_module_names}
    # Listing the distributions is slow, and scikit-learn's own learners do without.
    holders = metadata.packages_distributions() if packages else {}
    pending = [name for package in packages for name in holders.get(package, ())]
    while pending:
        name = pending.pop()
        if name in found:
            continue
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue
        found[name] = distribution.version
        if distribution.read_text("direct_url.json"):
            # Installed from a folder or a repository, where one version number covers many states of the code.
            found[name] += distribution.read_text("RECORD") or ""
        pending += [re.split(r"[^\w.-]", line)[0] for line in distribution.requires or () if "extra ==" not in line]
    return dict(sorted(found.items()))
