# Binder reads this file instead of ../environment.yml. A link to that one would break `-e .`.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pygraphviz
  - pip
  - pip:
      - -e ..
