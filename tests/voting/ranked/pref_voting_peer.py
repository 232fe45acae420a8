"""Counts profiles with pref_voting. Reads a JSON list of cases, and prints a list of answers."""

import json
import sys
from unittest.mock import MagicMock

# pref_voting imports these for plots, lotteries and compiled loops, which these methods do not use.
for unused in (
    "matplotlib matplotlib.pyplot nashpy numba ortools ortools.linear_solver scipy scipy.optimize"
).split():
    sys.modules[unused] = MagicMock()

from pref_voting.iterative_methods import instant_runoff_put
from pref_voting.margin_based_methods import beat_path
from pref_voting.profiles_with_ties import ProfileWithTies
from pref_voting.proportional_methods import stv_scottish


class Lots:
    """Where pref_voting draws a lot, blindsum goes by the order. This makes the lot fall that way."""

    def __init__(self, picked):
        self.picked = picked

    def choice(self, tied):
        return next((c for c in self.picked if c in tied), tied[-1])


def answer(case):
    # Candidates are numbered from 1, since stv_scottish takes a candidate 0 for none.
    candidates = list(range(1, case["candidates"] + 1))
    rankings = [{c: rank for rank, c in enumerate(choices)} for choices in case["rankings"]]
    profile = ProfileWithTies(rankings, rcounts=case["counts"], candidates=candidates)
    if case["method"] == "stv":
        return {"winners": stv_scottish(profile, num_seats=case["seats"], rng=Lots(case["lots"]))}
    if case["method"] == "irv":
        scores = [profile.tops_scores(curr_cands=left) for left in case["continuing"]]
        return {
            "possible": instant_runoff_put(profile),
            "winners": stv_scottish(profile, num_seats=1, rng=Lots(case["lots"])),
            "votes": [[own[c] for c in left] for own, left in zip(scores, case["continuing"])],
        }
    profile.use_extended_strict_preference()
    return {
        "winners": beat_path(profile, strength_function=profile.support),
        "pairwise": [[profile.support(a, b) for b in candidates] for a in candidates],
    }


json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout, default=int)
