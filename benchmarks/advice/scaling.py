"""The neural scaling curves of Alabdulmohsin et al. (2022), by root mean squared log error."""

import numpy as np
import pandas as pd


def scaling(warehouse, path):
    ours, last = [], []
    for _, rows in pd.read_csv(path).sort_values("Seen Examples").groupby(["Domain", "Task", "Model"]):
        seen, unseen = rows[rows["Training"] == 1], rows[rows["Training"] != 1]
        lists = [seen["Seen Examples"].tolist(), seen["Loss"].tolist(), unseen["Seen Examples"].tolist()]
        found = warehouse.query("select unnest(forecast_many(?, ?, ?, higher_is_better := false)).score", lists)
        for errors, predicted in ((ours, found.iloc[:, 0].to_numpy()), (last, seen["Loss"].iloc[-1])):
            errors.append(np.sqrt(np.mean(np.log(predicted / unseen["Loss"].to_numpy()) ** 2)))
    return {
        "curves": path.stem,
        "n": len(ours),
        "lcwh": f"{np.mean(ours):.4f}",
        "last value": f"{np.mean(last):.4f}",
        "ratio": f"{np.mean(ours) / np.mean(last):.2f}",
    }
