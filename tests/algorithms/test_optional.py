import sys

import pytest

from geohazard.algorithms.errors import InputError
from geohazard.algorithms.optional import scikit_learn


def test_a_submodule_is_returned_or_install_advice_given(monkeypatch):
    assert scikit_learn("svm").SVC.__name__ == "SVC"
    monkeypatch.setitem(sys.modules, "sklearn.svm", None)
    with pytest.raises(InputError, match="pip install scikit-learn"):
        scikit_learn("svm")
