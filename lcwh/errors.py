"""The error that users are meant to read."""

from collections.abc import Iterable


class LcwhError(Exception):
    """Something the user can put right. The message names the cause and the cure."""


def missing_extra(what: str, library: str, extra: str) -> LcwhError:
    return LcwhError(f'{what} needs {library}. In the lcwh checkout, run: pip install ".[{extra}]"')


def unknown_name(kind: str, name: str, known: Iterable[str]) -> LcwhError:
    """An error for a name that is not among `known`, offering the nearest ones."""
    from difflib import get_close_matches

    by_folded = {option.casefold(): option for option in known}
    folded = name.casefold()
    containing = [option for option in by_folded if folded and folded in option]
    near = list(dict.fromkeys(get_close_matches(folded, by_folded) + containing))[:4]
    if near:
        cure = "Did you mean " + " or ".join(f'"{by_folded[option]}"' for option in near) + "?"
    elif by_folded:
        names = list(by_folded.values())
        cure = "Choose from: " + ", ".join(names[:30]) + (", ..." if len(names) > 30 else ".")
    else:
        cure = "There are none yet."
    return LcwhError(f'There is no {kind} "{name}". {cure}')
