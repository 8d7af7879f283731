"""scikit-learn's learning_curve with its default sizes and folds, on all cores: TABLE ENSEMBLE"""

import sys

import pandas as pd
from sklearn import ensemble
from sklearn.model_selection import learning_curve

table = pd.read_csv(sys.argv[1])
learning_curve(getattr(ensemble, sys.argv[2])(), table.drop(columns="y"), table["y"], n_jobs=-1)
