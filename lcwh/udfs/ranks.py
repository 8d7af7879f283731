"""Tests over many datasets in SQL."""

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow, to_floats
from lcwh.stats import ranks as kernels
from lcwh.udfs import LIST, NUMBER, udf
from lcwh.udfs.lists import Column, flatten


@udf(NUMBER, NUMBER, returns=NUMBER)
def sign_test(n_for: Column, n_against: Column) -> pa.Array:
    return to_arrow(kernels.sign_test(to_floats(n_for), to_floats(n_against)))


@udf(LIST, NUMBER, returns="struct(friedman_statistic double, friedman_p_value double, critical_difference double)")
def friedman(ranks: Column, n_datasets: Column) -> pa.Array:
    """Each list holds one dataset's ranks after another."""
    values, lengths = flatten(ranks)
    tables = zip(np.split(values, np.cumsum(lengths)[:-1]), to_floats(n_datasets), strict=True)
    tests = [kernels.friedman(table.reshape(int(n_rows), -1)) for table, n_rows in tables]
    return to_arrow({name: np.array([test[name] for test in tests], dtype=float) for name in tests[0]})
