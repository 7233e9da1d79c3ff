name: geohazard
channels:
  - conda-forge
  - nodefaults
dependencies:
  - qgis=3.44
  - numpy
  - scipy
  - shapely>=2
  - matplotlib-base
  - jinja2
  - scikit-learn
  - threadpoolctl
  - pytest
  - hypothesis
  - ruff
  - mypy
  - pip
  - git
  - pip:
      - pytest-qgis
