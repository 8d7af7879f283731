import json


def brief(curves, *fields):
    return [tuple(curve[field] for field in fields) for curve in curves]


def account(warehouse):
    ((n_scores, left_out),) = warehouse.query("select n_scores, left_out from sources").to_numpy()
    return n_scores, json.loads(left_out)
