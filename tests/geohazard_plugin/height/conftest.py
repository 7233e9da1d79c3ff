import pytest

from support.surveys import SurveyFiles


@pytest.fixture
def survey(tmp_path):
    return SurveyFiles(tmp_path)
