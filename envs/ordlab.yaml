# The jobs' environment under `--sdm conda`. ordlab itself comes from where Snakemake found it.
channels:
  - conda-forge
dependencies:
  - python >=3.11
  - charset-normalizer >=3.4
  - cvxpy >=1.6
  - filelock >=3.30
  - formulaic >=1.2
  - jinja2 >=3.1
  - joblib >=1.4
  - lazy-loader >=0.4
  - matplotlib-base >=3.9
  - numba >=0.61
  - numpy >=2.0
  - pandas >=2.2.2
  - pip >=24.0
  - pooch >=1.8.2
  - pyarrow >=17
  - pyreadstat >=1.3
  - python-calamine >=0.6
  - pyyaml >=6.0.1
  - scikit-learn >=1.6
  - scipy >=1.14
  - threadpoolctl >=3.5
