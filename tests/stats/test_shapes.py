from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lcwh.stats.repeats import RepeatBatch
from lcwh.stats.shapes import shapes
from tests.support import long_table, reference

VERDICTS = ["is_flat", "is_non_monotone", "is_dipping", "is_non_convex", "is_peaking", "is_ill_behaved"]


def slow_shapes(sizes, errors):
    def holds(gaps, n_candidates):
        if gaps.mean() <= 1e-12 or gaps.std(ddof=1) <= 1e-12:
            return gaps.mean() > 1e-12
        return n_candidates * stats.ttest_1samp(gaps, 0, alternative="greater").pvalue < 0.05

    def worst(candidates, gap):
        largest = max(gap(*candidate).mean() for candidate in candidates)
        chosen = next(candidate for candidate in candidates if gap(*candidate).mean() >= largest - 1e-12)
        return holds(gap(*chosen), len(candidates)), chosen

    def rise(a, b):
        return errors[b] - errors[a]

    def bulge(a, b, c):
        return rise(a, b) - rise(a, c) * (sizes[b] - sizes[a]) / (sizes[c] - sizes[a])

    indices, triples = range(len(sizes)), list(combinations(range(len(sizes)), 3))
    non_monotone = worst(list(combinations(indices, 2)), rise)[0]
    dipping = worst([(a, indices[-1]) for a in indices[:-1]], rise)[0]
    non_convex, (a, b, c) = worst(triples, bulge)
    peaking = non_convex and holds(rise(a, b), len(triples)) and holds(rise(c, b), len(triples))
    return [non_monotone, dipping, non_convex, peaking, non_monotone or non_convex]


@given(st.lists(st.integers(0, 4), min_size=3, max_size=9), st.integers(0, 1000))
def test_shapes_equal_a_search_of_every_candidate(levels, seed):
    rng = np.random.default_rng(seed)
    sizes, noise = np.cumsum(rng.integers(1, 3, len(levels))) * 1.0, rng.normal(size=(len(levels), 6))
    # Centred noise keeps the ties between candidates, while their tests differ.
    errors = np.c_[levels] + (noise - noise.mean(axis=1, keepdims=True)) * rng.uniform(0, 2, (len(levels), 1))
    found = shapes(RepeatBatch(sizes[None], -errors[None], 6))
    assert [found[name][0] for name in VERDICTS[1:]] == slow_shapes(sizes, errors)


def test_lcdb_totals(full):
    curves = full.query(
        """from curve_shapes inner join curves using (curve_id)
        where curves.source = 'lcdb' and list_max(repeat_counts) <= 25"""
    )
    assert len(curves) == 4172
    assert curves[VERDICTS].sum().tolist() == [310, 360, 278, 348, 87, 485]


def test_lcdb_shapes_equal_a_search_of_every_candidate(full):
    curves = full.query(
        """select curve_shapes.*, sizes, all_scores
        from curve_shapes
        inner join (
            select curve_id, list(distinct train_size order by train_size) as sizes,
                list(score order by train_size, repeat) as all_scores
            from observations where source = 'lcdb' and is_primary and dataset::int < 30 group by curve_id
            having count(distinct repeat) = 25 and count(*) = 25 * len(sizes) and len(sizes) >= 3
        ) using (curve_id)"""
    )
    expected = [slow_shapes(row.sizes, -np.reshape(row.all_scores, (-1, 25))) for row in curves.itertuples()]
    assert np.any(expected, axis=0).all()
    assert curves[VERDICTS[1:]].to_numpy().tolist() == expected


def test_lcdb_curve_by_curve(full):
    expected = reference("lcdb_shapes.csv")
    ours = expected[["dataset", "learner"]].merge(full.query("from curve_shapes"), how="left")
    np.testing.assert_array_equal(ours[VERDICTS].fillna(False), expected[VERDICTS])
    np.testing.assert_allclose(ours["monotonicity_violation"].fillna(0), expected["monotonicity_violation"], atol=1e-6)


def test_one_learner_with_one_run_has_no_verdicts(warehouse, tmp_path):
    long_table({"only": [0.5, 0.9, 0.6, 0.9]}).to_csv(tmp_path / "one.csv", index=False)
    warehouse.ingest(tmp_path / "one.csv")
    assert warehouse.query("from curve_shapes")[VERDICTS].isna().all(axis=None)
